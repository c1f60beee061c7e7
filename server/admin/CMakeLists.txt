holdout_library(admin
  SOURCES analysts.cc datasets.cc grants.cc ledger.cc policy.cc
  PUBLIC holdout_access
  PRIVATE holdout_mechanism)
