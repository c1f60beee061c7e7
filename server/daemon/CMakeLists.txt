holdout_program(holdoutd
  SOURCES daemon.cc main.cc state_folder.cc
  LIBRARIES holdout_rpc holdout_web CLI11::CLI11 spdlog::spdlog)
target_compile_definitions(holdoutd PRIVATE HOLDOUT_VERSION="${PROJECT_VERSION}")
