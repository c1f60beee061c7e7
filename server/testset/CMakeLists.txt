holdout_library(testset
  SOURCES agreement.cc classes.cc fingerprint.cc free_answers.cc independence.cc labels.cc
          other_columns.cc prediction_columns.cc predictions.cc roles.cc slips.cc split.cc
  PUBLIC holdout_metric
  PRIVATE ICU::uc nlohmann_json::nlohmann_json)
