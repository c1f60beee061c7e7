holdout_library(access
  SOURCES budget.cc catalog.cc entries.cc gate.cc names.cc session_lines.cc sessions.cc tokens.cc
          upload.cc
  PUBLIC holdout_mechanism holdout_policy holdout_store)
