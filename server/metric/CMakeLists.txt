file(GLOB metrics CONFIGURE_DEPENDS metrics/*.cc)
holdout_library(metric
  SOURCES answers.cc bounds.cc claim_forms.cc figure_claim.cc figure_parts.cc forecast.cc formula.cc
          influence.cc open_score.cc registry.cc scorer.cc scoring.cc sides.cc ${metrics}
  PUBLIC holdout_mechanism holdout_query
  PRIVATE hwy::hwy_contrib ICU::uc)
