holdout_library(privacy
  SOURCES accountant.cc baselines.cc betting.cc certificate.cc claim.cc composition.cc counting.cc
          depth.cc linear_score.cc rounding.cc sampler.cc unit_values.cc
  PUBLIC holdout_base absl::function_ref absl::int128)
