holdout_library(query
  SOURCES bounds.cc builder.cc cell_kernels.cc cell_scan.cc compile.cc conditions.cc kernels.cc
          lexer.cc mask_kernels.cc merge.cc narrow.cc pipeline.cc scan.cc source.cc syntax_hints.cc
  PUBLIC holdout_privacy holdout_table
  PRIVATE FastFloat::fast_float hwy::hwy)
# Highway includes these files in themselves, once for each instruction set.
set_source_files_properties(cell_kernels.cc kernels.cc mask_kernels.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(HOLDOUT_FUZZ)
  # They have no branch on their input to cover, and take minutes to compile with a check for each load.
  set_source_files_properties(cell_kernels.cc kernels.cc mask_kernels.cc
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
