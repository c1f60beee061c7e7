holdout_library(sdk
  SOURCES analysts.cc benchmarks.cc client.cc competitions.cc connection.cc file.cc model_runs.cc
          owner.cc
  PUBLIC holdout_proto absl::status absl::statusor absl::time
  PRIVATE holdout_stubs)
target_sources(holdout_sdk PUBLIC FILE_SET HEADERS BASE_DIRS ..
  FILES analysts.h benchmarks.h client.h competitions.h file.h model_runs.h owner.h)
target_compile_features(holdout_sdk PUBLIC cxx_std_20)
set_target_properties(holdout_sdk PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(holdout::sdk ALIAS holdout_sdk)
