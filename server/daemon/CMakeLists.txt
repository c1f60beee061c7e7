holdout_library(daemon
  SOURCES command_line.cc daemon.cc endpoints.cc files.cc maintenance.cc state.cc state_folder.cc
  PUBLIC holdout_admin holdout_rpc holdout_web
  PRIVATE CLI11::CLI11 OpenSSL::SSL)
target_compile_definitions(holdout_daemon PRIVATE HOLDOUT_VERSION="${PROJECT_VERSION}")
holdout_program(holdoutd SOURCES main.cc LIBRARIES holdout_daemon)
