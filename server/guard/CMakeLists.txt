holdout_library(guard
  SOURCES audit.cc open_rows.cc owner_views.cc path.cc purse_hold.cc ranking.cc release.cc rescoring.cc
  PUBLIC holdout_access)
target_compile_definitions(holdout_guard PRIVATE HOLDOUT_READS_SECRETS)
