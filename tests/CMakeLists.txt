find_package(GTest CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib IMPORTED_TARGET cpp-httplib)
if(NOT httplib_FOUND)  # Only Debian compiles it. Elsewhere it is one header.
  find_path(HOLDOUT_HTTPLIB httplib.h REQUIRED)
  add_library(PkgConfig::httplib INTERFACE IMPORTED)
  target_include_directories(PkgConfig::httplib INTERFACE ${HOLDOUT_HTTPLIB})
  find_package(OpenSSL REQUIRED)
  target_compile_definitions(PkgConfig::httplib INTERFACE CPPHTTPLIB_OPENSSL_SUPPORT)
  target_link_libraries(PkgConfig::httplib INTERFACE OpenSSL::SSL)
endif()
include(GoogleTest)

# The tests spend their time in the libraries, and compile three times faster unoptimized.
add_compile_options(-O0)
add_compile_definitions(HOLDOUT_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" HOLDOUT_READS_SECRETS)

holdout_library(test_support
  SOURCES support/files.cc support/matchers.cc support/postgres.cc
  PUBLIC GTest::gmock_main holdout_wire)

file(GLOB postgres_folders /usr/lib/postgresql/*/bin)
find_path(HOLDOUT_POSTGRES_BIN initdb HINTS ${postgres_folders} REQUIRED)
target_compile_definitions(holdout_test_support PRIVATE HOLDOUT_POSTGRES_BIN="${HOLDOUT_POSTGRES_BIN}")

holdout_library(attacks SOURCES lab/attacks.cc lab/audit_attacks.cc PUBLIC holdout_metric)
target_compile_options(holdout_attacks PRIVATE -O2)

# The server's parts, in one process and without gRPC.
file(GLOB_RECURSE server_test_files CONFIGURE_DEPENDS server/*_test.cc)
holdout_program(server_tests
  SOURCES support/core.cc ${server_test_files}
  LIBRARIES holdout_admin holdout_attacks holdout_benchmark holdout_competition holdout_natural
            holdout_plan holdout_session holdout_test_support
            hwy::hwy LibArchive::LibArchive nlohmann_json::nlohmann_json SQLite::SQLite3)

if(HOLDOUT_SANITIZE STREQUAL "thread")
  target_sources(server_tests PRIVATE support/tsan_mutex.cc)
endif()

holdout_library(test_programs SOURCES support/process.cc PUBLIC holdout::sdk holdout_test_support)
target_compile_definitions(holdout_test_programs PRIVATE
  HOLDOUT_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

holdout_program(test_daemon SOURCES support/test_daemon.cc LIBRARIES holdout_daemon)

# The real programs, over loopback.
holdout_program(e2e_tests
  SOURCES e2e/access_test.cc e2e/benchmark_test.cc e2e/cli_test.cc
          e2e/competition_test.cc e2e/daemon_test.cc e2e/grpc_test.cc e2e/intervals_test.cc e2e/natural_test.cc
          e2e/operations_test.cc e2e/replicas_test.cc e2e/sdk_test.cc
  LIBRARIES holdout_stubs holdout_table holdout_test_programs holdout_web nlohmann_json::nlohmann_json
            PkgConfig::httplib)
target_compile_definitions(e2e_tests PRIVATE HOLDOUT_EXAMPLES="${PROJECT_SOURCE_DIR}/client/examples")
add_dependencies(e2e_tests ask_until_refused holdout holdoutd)

# Long runs and experiments, which only the target `labs` builds.
holdout_program(stress_tests SOURCES stress/stress_test.cc
  LIBRARIES holdout_test_programs PkgConfig::httplib)
add_dependencies(stress_tests holdoutd)
holdout_program(competition_lab SOURCES lab/competitions.cc LIBRARIES holdout_test_programs)
holdout_program(interval_lab SOURCES lab/features.cc lab/intervals.cc
  LIBRARIES holdout_attacks holdout_test_programs)
holdout_program(natural_lab SOURCES lab/cheats.cc lab/natural.cc
  LIBRARIES holdout_attacks holdout_test_programs)
holdout_program(audit_lab SOURCES lab/audit.cc LIBRARIES holdout_attacks)
foreach(lab competition_lab interval_lab natural_lab)
  target_compile_options(${lab} PRIVATE -O2)
  add_dependencies(${lab} holdoutd)
endforeach()

set(labs audit_lab competition_lab interval_lab natural_lab stress_tests)
set_target_properties(${labs} PROPERTIES EXCLUDE_FROM_ALL ON)
add_custom_target(labs DEPENDS ${labs})

# tests/bench/run.sh builds it. The fused loops that it compares with are for this machine alone.
holdout_program(bench
  SOURCES bench/files.cc bench/floors.cc bench/leaks.cc bench/main.cc bench/scans.cc bench/traffic.cc
  LIBRARIES holdout_stubs holdout_test_programs holdout_privacy holdout_query hwy::hwy SQLite::SQLite3)
set_target_properties(bench PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_options(bench PRIVATE -O3)
# Without the definition, Highway 1.0.3 does not compile for the newest AVX-512 processors.
set_source_files_properties(bench/floors.cc PROPERTIES COMPILE_OPTIONS -march=native
  COMPILE_DEFINITIONS HWY_COMPILE_ONLY_STATIC)
add_dependencies(bench holdoutd)

foreach(program server_tests e2e_tests)
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST TEST_FILTER -UnderValgrind.*
    PROPERTIES TIMEOUT 180)
endforeach()

# All again on the other back end, but for those that watch SQLite's files and the slow ones that use no store.
add_test(NAME OnPostgres.TheServersTestsPass COMMAND server_tests --gtest_brief=1
  --gtest_filter=-Attacks.*:Auditing.*:Layout.*:Reader.*:Sampler.*:Disk.*:SqliteStore.*:Queue.*Group*)
set_tests_properties(OnPostgres.TheServersTestsPass PROPERTIES
  ENVIRONMENT HOLDOUT_TEST_POSTGRES=1 TIMEOUT 900 COST 200)

find_program(VALGRIND valgrind REQUIRED)
add_test(NAME UnderValgrind.AScanHasNoBranchOnARow
  COMMAND ${VALGRIND} --quiet $<TARGET_FILE:server_tests> --gtest_filter=UnderValgrind.*)

add_test(NAME Quickstart.IsRefusedAndReachesAVerdict COMMAND ${PROJECT_SOURCE_DIR}/deploy/quickstart.sh)
set_tests_properties(Quickstart.IsRefusedAndReachesAVerdict PROPERTIES
  ENVIRONMENT HOLDOUT_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} TIMEOUT 180)

# What is written for pytest. Debian's packages are the oldest that the Python client supports, and
# need Debian's own interpreter.
find_program(HOLDOUT_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(part client/cli client/python defaults e2e inputs manual runs test_layout.py web)
  add_test(NAME Pytest.${part} COMMAND ${HOLDOUT_PYTHON} -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/${part})
  set_tests_properties(Pytest.${part} PROPERTIES
    ENVIRONMENT HOLDOUT_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900 COST 100)
endforeach()
