holdout_library(competition
  SOURCES create.cc host.cc labels.cc metrics.cc predictions.cc ranking.cc rules.cc scorer.cc
          solution.cc standings.cc submit.cc teams.cc vetting.cc
  PUBLIC holdout_access
  PRIVATE holdout_admin holdout_guard holdout_mechanism)
