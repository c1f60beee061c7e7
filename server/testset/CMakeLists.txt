holdout_library(testset
  SOURCES classes.cc free_answers.cc labels.cc prediction_columns.cc predictions.cc roles.cc
          slips.cc
  PUBLIC holdout_metric
  PRIVATE ICU::uc nlohmann_json::nlohmann_json)
