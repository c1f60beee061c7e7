holdout_library(session
  SOURCES estimates.cc forecasts.cc metrics.cc quantiles.cc query.cc segments.cc
  PUBLIC holdout_question
  PRIVATE holdout_testset)
