# The expression fuzzer checks the sums that a scan returns.
add_compile_definitions(HOLDOUT_READS_SECRETS)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)

# These parsers are compiled alone, since the rest of their libraries would take minutes.
set(cells_parser ${PROJECT_SOURCE_DIR}/server/competition/teams/team_list.cc)
set(logs_parser ${PROJECT_SOURCE_DIR}/client/cli/eval_logs.cc)
set(markdown_parser ${PROJECT_SOURCE_DIR}/server/web/markdown.cc)
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/generated)

# Other builds compile them too, so that they are checked and linted.
foreach(name cells expression logs markdown reader)
  if(HOLDOUT_FUZZ)
    holdout_program(fuzz_${name} SOURCES ${name}.cc ${${name}_parser}
      LIBRARIES holdout_testset nlohmann_json::nlohmann_json PkgConfig::cmark -fsanitize=fuzzer)
  else()
    holdout_library(fuzz_${name} SOURCES ${name}.cc PRIVATE holdout_testset nlohmann_json::nlohmann_json)
    target_compile_options(holdout_fuzz_${name} PRIVATE -O0)
  endif()
endforeach()
