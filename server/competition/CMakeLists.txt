holdout_library(competition
  SOURCES certificate.cc changes.cc create.cc data_files.cc entrant.cc grades.cc leaderboard.cc
          leaked_targets.cc mend.cc noise.cc owner.cc rank_moves.cc ranking.cc rescore.cc rules.cc
          sample_submission.cc scorer_jobs.cc similar.cc solution.cc solution_checks.cc
          solution_targets.cc submissions.cc submit.cc submitted_file.cc team_changes.cc team_list.cc
          team_question.cc teams.cc top_up.cc update.cc views.cc
  PUBLIC holdout_access
  PRIVATE holdout_testset holdout_question)
