holdout_library(mechanism
  SOURCES gaussian.cc ladder.cc truncated_gaussian.cc
  PRIVATE holdout_privacy)
