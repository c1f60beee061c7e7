holdout_library(mechanism
  SOURCES gaussian.cc guess_and_check.cc ladder.cc laplace.cc mechanism.cc noise.cc thresholdout.cc
  PUBLIC absl::flat_hash_map absl::synchronization holdout_base holdout_privacy holdout_proto)
