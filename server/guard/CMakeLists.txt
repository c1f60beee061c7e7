holdout_library(guard
  SOURCES advice.cc guard.cc release.cc validate.cc
  PUBLIC holdout_access
  PRIVATE holdout_mechanism holdout_query)
