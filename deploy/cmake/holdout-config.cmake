# find_package(holdout) gives the target holdout::sdk.

include(CMakeFindDependencyMacro)
find_dependency(Protobuf MODULE)  # Before gRPC, whose config on Debian expects its targets.
find_dependency(gRPC CONFIG)
find_dependency(absl CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/holdout-targets.cmake)
