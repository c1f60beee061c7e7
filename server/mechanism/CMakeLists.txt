holdout_library(mechanism
  SOURCES gaussian.cc guess_and_check.cc ladder.cc laplace.cc mechanism.cc thresholdout.cc
  PUBLIC holdout_policy)
