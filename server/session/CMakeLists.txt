holdout_library(session
  SOURCES estimates.cc metrics.cc query.cc segments.cc
  PUBLIC holdout_question
  PRIVATE holdout_testset)
