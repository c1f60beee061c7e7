holdout_library(privacy
  SOURCES accountant.cc baselines.cc certificate.cc composition.cc counting.cc depth.cc sampler.cc
  PUBLIC holdout_base absl::function_ref absl::int128)
