holdout_library(policy
  SOURCES advice.cc check.cc cost.cc kind.cc model.cc plan.cc resolve.cc width.cc
  PUBLIC holdout_base holdout_privacy holdout_proto)
