holdout_library(store
  SOURCES analysts.cc competitions.cc copy.cc datasets.cc format.cc grants.cc ledger.cc sessions.cc
          sqlite_connection.cc sqlite_store.cc table_cache.cc tables.cc
  PUBLIC holdout_monitor holdout_proto holdout_table absl::time
  PRIVATE SQLite::SQLite3)
