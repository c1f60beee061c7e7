holdout_library(wire SOURCES benchmark_rules.cc exports.cc file_options.cc policies.cc tasks.cc terms.cc
  PUBLIC holdout_proto holdout_testset)
