holdout_library(query
  SOURCES builder.cc compile.cc kernels.cc lexer.cc scan.cc source.cc
  PUBLIC holdout_table
  PRIVATE FastFloat::fast_float hwy::hwy)
