holdout_library(benchmark
  SOURCES board.cc clusters.cc compare.cc create.cc evaluate.cc figures.cc final.cc
          manage.cc model_file.cc packages.cc rank.cc revise.cc rows_file.cc same_rows.cc segments.cc sentences.cc
          standings.cc stored_models.cc suits.cc targets.cc verdict.cc views.cc withheld.cc
  PUBLIC holdout_runs
  PRIVATE holdout_guard holdout_testset holdout_plan holdout_question)
