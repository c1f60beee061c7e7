holdout_library(runs SOURCES queue.cc PUBLIC holdout_access)
