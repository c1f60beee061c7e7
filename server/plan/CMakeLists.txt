holdout_library(plan SOURCES plans.cc PUBLIC holdout_wire)
