holdout_library(benchmark
  SOURCES board.cc clusters.cc compare.cc create.cc evaluate.cc figures.cc final.cc
          manage.cc model_file.cc same_rows.cc segments.cc sentences.cc suits.cc targets.cc views.cc
  PUBLIC holdout_access
  PRIVATE holdout_guard holdout_testset holdout_plan holdout_question)
