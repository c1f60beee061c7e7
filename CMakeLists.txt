cmake_minimum_required(VERSION 3.25)
project(holdout VERSION 0.1.0 LANGUAGES C CXX)

option(HOLDOUT_BUILD_SERVER "Build holdoutd as well as the SDK and the CLI" ON)
option(HOLDOUT_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(HOLDOUT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/targets.cmake)

# Debian's gRPC config expects Protobuf's targets to exist already, from module mode.
find_package(Protobuf MODULE REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)

add_subdirectory(proto)
add_subdirectory(server)
add_subdirectory(client)
if(HOLDOUT_BUILD_SERVER AND HOLDOUT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
