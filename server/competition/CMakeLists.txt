holdout_library(competition
  SOURCES changes.cc create.cc data_files.cc owner.cc rules.cc update.cc
          board/grades.cc board/leaderboard.cc board/ranking.cc board/views.cc
          rescoring/mend.cc rescoring/rank_moves.cc rescoring/rescore.cc
          solution/leaked_targets.cc solution/solution.cc solution/solution_checks.cc
          submissions/entrant.cc submissions/packages.cc
          submissions/sample_submission.cc submissions/similar.cc
          submissions/submissions.cc submissions/submit.cc submissions/submitted_file.cc
          submissions/scorer_jobs.cc submissions/scores.cc submissions/team_question.cc
          teams/team_changes.cc teams/team_list.cc teams/teams.cc teams/top_up.cc
  PUBLIC holdout_runs
  PRIVATE holdout_testset holdout_question)
