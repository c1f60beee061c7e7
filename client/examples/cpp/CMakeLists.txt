# A project of its own, on an installed SDK or, with -DHOLDOUT_GIT=URL, on one that it fetches.
cmake_minimum_required(VERSION 3.25)
project(ask_until_refused LANGUAGES C CXX)  # Debian's gRPC config needs C.

if(HOLDOUT_GIT)
  include(FetchContent)
  FetchContent_Declare(holdout GIT_REPOSITORY ${HOLDOUT_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(holdout)
else()
  find_package(holdout 0.1 REQUIRED)
endif()

add_executable(ask_until_refused ask_until_refused.cc)
target_link_libraries(ask_until_refused PRIVATE holdout::sdk)
