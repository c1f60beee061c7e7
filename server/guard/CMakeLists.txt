holdout_library(guard
  SOURCES advice.cc path.cc query.cc release.cc validate.cc
  PUBLIC holdout_access holdout_query
  PRIVATE holdout_mechanism)
