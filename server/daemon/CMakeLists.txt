holdout_program(holdoutd
  SOURCES daemon.cc endpoints.cc files.cc main.cc maintenance.cc state.cc state_folder.cc
  LIBRARIES holdout_admin holdout_rpc holdout_web CLI11::CLI11 OpenSSL::SSL)
target_compile_definitions(holdoutd PRIVATE HOLDOUT_VERSION="${PROJECT_VERSION}")
