# How every target of the project is declared.

# These leave the long loops over rows to others, and compile in about half the time with less optimization.
set(holdout_glue holdout holdoutd holdout_access holdout_admin holdout_competition holdout_daemon
  holdout_plan holdout_proto holdout_rpc holdout_runs holdout_sdk holdout_session holdout_store
  holdout_stubs holdout_team_guard holdout_web holdout_wire)

function(holdout_optimize target)
  if(target IN_LIST holdout_glue)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

function(holdout_configure target)
  holdout_optimize(${target})
  # Without contraction, a*b + c rounds the same way wherever the compiler puts it. Without traps,
  # which nothing uses, GCC clamps a row's value with no branch. Neither changes a result.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
    -Wno-missing-field-initializers -ffp-contract=off -fno-trapping-math
    $<$<BOOL:${HOLDOUT_WERROR}>:-Werror>)
  # Abseil 20250814 renamed the functions of its mutex, and Debian 12 has only the old names.
  if(absl_VERSION VERSION_GREATER_EQUAL 20250814)
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()

# holdout_library(NAME SOURCES file... [PUBLIC target...] [PRIVATE target...]) makes holdout_NAME.
function(holdout_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(holdout_${name} STATIC ${ARG_SOURCES})
  target_link_libraries(holdout_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  holdout_configure(holdout_${name})
endfunction()

# holdout_program(NAME SOURCES file... LIBRARIES target...) makes bin/NAME.
function(holdout_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES})
  holdout_configure(${name})
endfunction()

# holdout_generate(TARGET cpp|grpc ROOT file.proto...) makes a library of protoc's output. Its
# headers count as system headers, so that neither warnings nor the linter look inside them.
function(holdout_generate target kind root)
  set(out ${PROJECT_BINARY_DIR}/generated)
  file(MAKE_DIRECTORY ${out})
  if(kind STREQUAL "grpc")
    set(suffix .grpc.pb)
    set(plugin --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  else()
    set(suffix .pb)
  endif()
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE protos)
  list(TRANSFORM ARGN REPLACE "(.*)\\.proto$" "${out}/\\1${suffix}.cc" OUTPUT_VARIABLE sources)
  list(TRANSFORM sources REPLACE "\\.cc$" ".h" OUTPUT_VARIABLE headers)
  add_custom_command(OUTPUT ${sources} ${headers} DEPENDS ${protos} VERBATIM
    COMMAND protobuf::protoc -I ${root} --${kind}_out=${out} ${plugin} ${protos})
  add_library(${target} STATIC ${sources})
  holdout_optimize(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()
