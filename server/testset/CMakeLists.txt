holdout_library(testset
  SOURCES agreement.cc classes.cc column_names.cc fingerprint.cc free_answers.cc independence.cc item_scores.cc labels.cc
          other_columns.cc packages.cc prediction_columns.cc predictions.cc printed_list.cc roles.cc slips.cc split.cc
          targets.cc
  PUBLIC holdout_metric
  PRIVATE ICU::uc)
