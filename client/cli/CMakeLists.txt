foreach(shell bash fish zsh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS completion/holdout.${shell})
  file(READ completion/holdout.${shell} ${shell})
endforeach()
configure_file(completion/scripts.h.in ${PROJECT_BINARY_DIR}/generated/completion_scripts.h @ONLY)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../python/holdout/log_formats.json)
file(READ ../python/holdout/log_formats.json log_formats)
configure_file(log_formats.h.in ${PROJECT_BINARY_DIR}/generated/log_formats.h @ONLY)

foreach(script onnx_model scoring)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../python/holdout/_sandboxed/${script}.py)
  file(READ ../python/holdout/_sandboxed/${script}.py ${script})
endforeach()
configure_file(../runner/scripts.h.in ${PROJECT_BINARY_DIR}/generated/sandboxed_scripts.h @ONLY)
file(GLOB runner CONFIGURE_DEPENDS ../runner/*.cc)

holdout_program(holdout
  SOURCES analyst_commands.cc analyst_file.cc benchmark_commands.cc benchmark_flags.cc
          board_commands.cc entrant_commands.cc hosting_commands.cc material_flags.cc team_commands.cc
          command_line.cc competition_commands.cc completion.cc dataset_commands.cc describe.cc
          describe_answers.cc describe_benchmark.cc describe_competition.cc publish_flags.cc
          eval_archive.cc eval_logs.cc
          evaluate_commands.cc file_flags.cc invocation.cc json.cc ledger_command.cc login.cc
          login_commands.cc main.cc
          mock_command.cc plan_command.cc policy_flags.cc query_commands.cc rules_flags.cc
          run_command.cc score_files.cc session_commands.cc submit_commands.cc terminal.cc values.cc
          feature_flags.cc folders.cc model_run_commands.cc packages.cc runner_commands.cc ${runner}
  LIBRARIES holdout::sdk holdout_plan CLI11::CLI11 ICU::uc LibArchive::LibArchive
            nlohmann_json::nlohmann_json)
target_compile_definitions(holdout PRIVATE HOLDOUT_VERSION="${PROJECT_VERSION}")
