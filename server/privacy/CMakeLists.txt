holdout_library(privacy
  SOURCES accountant.cc composition.cc sampler.cc
  PUBLIC absl::function_ref absl::int128)
