set(services holdout/v1/analyst_service.proto holdout/v1/benchmark_service.proto
  holdout/v1/competition_service.proto holdout/v1/model_run_service.proto holdout/v1/owner_service.proto)

# The messages stand apart from the stubs, so that most of the code never sees gRPC.
holdout_generate(holdout_proto cpp ${CMAKE_CURRENT_SOURCE_DIR}
  holdout/v1/benchmark.proto holdout/v1/competition.proto holdout/v1/file.proto holdout/v1/hosting.proto
  holdout/v1/ledger.proto holdout/v1/model_run.proto holdout/v1/plan.proto holdout/v1/run.proto
  holdout/v1/types.proto ${services})
holdout_generate(holdout_stubs grpc ${CMAKE_CURRENT_SOURCE_DIR} ${services})
target_link_libraries(holdout_stubs PUBLIC holdout_proto gRPC::grpc++)
