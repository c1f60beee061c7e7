holdout_library(mechanism
  SOURCES gaussian.cc truncated_gaussian.cc
  PRIVATE holdout_privacy)
