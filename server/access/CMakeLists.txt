holdout_library(access
  SOURCES benchmark_access.cc budget.cc catalog.cc earlier_rows.cc entries.cc gate.cc names.cc session_queues.cc
          sessions.cc tokens.cc upload.cc upload_memory.cc
  PUBLIC holdout_testset holdout_store)
