holdout_library(admin
  SOURCES analysts.cc datasets.cc grants.cc ledger.cc verify.cc
  PUBLIC holdout_access)
