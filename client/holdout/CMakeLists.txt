holdout_library(sdk
  SOURCES analysts.cc client.cc competitions.cc connection.cc file.cc owner.cc
  PUBLIC holdout_proto absl::status absl::statusor absl::time
  PRIVATE holdout_stubs)
target_include_directories(holdout_sdk PUBLIC ${PROJECT_SOURCE_DIR}/client)
target_compile_features(holdout_sdk PUBLIC cxx_std_20)
add_library(holdout::sdk ALIAS holdout_sdk)
