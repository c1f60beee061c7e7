holdout_library(store
  SOURCES analysts.cc benchmarks.cc competitions.cc copy.cc datasets.cc disk_reserve.cc drafts.cc format.cc grants.cc
          group_commit.cc jobs.cc ledger.cc model_runs.cc models.cc open.cc postgres_connection.cc
          postgres_store.cc
          postgres_watch.cc rekey.cc rescorings.cc row_memory.cc sessions.cc sqlite_connection.cc sqlite_store.cc
          store.cc submissions.cc
          table_cache.cc tables.cc teams.cc upgrade.cc
  PUBLIC holdout_metric holdout_monitor holdout_team_guard absl::time
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::libpq SQLite::SQLite3)
target_compile_definitions(holdout_store PRIVATE HOLDOUT_READS_SECRETS)
