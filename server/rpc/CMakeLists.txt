holdout_generate(holdout_health_proto cpp ${CMAKE_CURRENT_SOURCE_DIR} grpc/health/v1/health.proto)

holdout_library(rpc
  SOURCES analyst_service.cc benchmark_service.cc calls.cc competition_service.cc grpc_log.cc
          model_run_service.cc owner_service.cc server.cc
  PUBLIC holdout_access
  PRIVATE holdout_admin holdout_benchmark holdout_competition holdout_health_proto holdout_natural
          holdout_plan holdout_session holdout_stubs gRPC::grpc++_reflection)
if(gRPC_VERSION VERSION_GREATER_EQUAL 1.65)
  target_compile_definitions(holdout_rpc PRIVATE HOLDOUT_GRPC_LOGS_BY_ABSEIL)
  target_link_libraries(holdout_rpc PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
