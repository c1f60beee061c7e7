holdout_library(runs
  SOURCES feature_files.cc features.cc leakage.cc model_runs.cc queue.cc run_states.cc runners.cc
          send_package.cc test_set.cc
  PUBLIC holdout_access
  PRIVATE holdout_guard holdout_testset)
