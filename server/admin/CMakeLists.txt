holdout_library(admin
  SOURCES analysts.cc datasets.cc grants.cc ledger.cc publish.cc verify.cc verify_purses.cc
  PUBLIC holdout_access
  PRIVATE holdout_testset)
