holdout_library(competition
  SOURCES certificate.cc create.cc enclosure.cc host.cc labels.cc metrics.cc noise.cc predictions.cc
          ranking.cc rules.cc scorer.cc solution.cc standings.cc submit.cc teams.cc vetting.cc
  PUBLIC holdout_access
  PRIVATE holdout_admin holdout_guard hwy::hwy_contrib)
