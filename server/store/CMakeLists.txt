holdout_library(store
  SOURCES analysts.cc competitions.cc copy.cc datasets.cc format.cc grants.cc ledger.cc open.cc
          postgres_connection.cc postgres_store.cc sessions.cc sqlite_connection.cc sqlite_store.cc
          store.cc table_cache.cc tables.cc
  PUBLIC holdout_monitor holdout_proto holdout_table absl::time
  PRIVATE PkgConfig::libpq SQLite::SQLite3)
