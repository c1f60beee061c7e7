holdout_library(privacy
  SOURCES accountant.cc baselines.cc certificate.cc composition.cc counting.cc depth.cc sampler.cc
  PUBLIC absl::function_ref absl::int128)
