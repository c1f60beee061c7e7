holdout_library(competition
  SOURCES certificate.cc create.cc enclosure.cc guards.cc labels.cc leaderboard.cc metrics.cc noise.cc
          owner.cc predictions.cc ranking.cc rules.cc sample_submission.cc scorer.cc solution.cc
          submissions.cc submit.cc team_list.cc teams.cc vetting.cc
  PUBLIC holdout_access
  PRIVATE holdout_admin holdout_guard hwy::hwy_contrib)
