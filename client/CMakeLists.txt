add_subdirectory(holdout)
if(HOLDOUT_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(HOLDOUT_BUILD_TESTS)
  holdout_program(ask_until_refused
    SOURCES examples/cpp/ask_until_refused.cc LIBRARIES holdout::sdk)
endif()
