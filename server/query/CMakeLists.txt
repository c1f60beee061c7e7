holdout_library(query
  SOURCES bounds.cc builder.cc compile.cc habits.cc kernels.cc lexer.cc scan.cc source.cc
  PUBLIC holdout_table
  PRIVATE FastFloat::fast_float hwy::hwy)
