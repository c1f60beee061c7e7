holdout_library(access
  SOURCES audit.cc budget.cc catalog.cc gate.cc in_flight.cc requests.cc sessions.cc tokens.cc
  PUBLIC holdout_mechanism holdout_policy holdout_store)
