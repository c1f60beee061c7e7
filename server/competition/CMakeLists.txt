holdout_library(competition
  SOURCES certificate.cc changes.cc create.cc data_files.cc noise.cc owner.cc rules.cc
          scorer_jobs.cc update.cc
          board/grades.cc board/leaderboard.cc board/ranking.cc board/views.cc
          rescoring/mend.cc rescoring/rank_moves.cc rescoring/rescore.cc
          solution/leaked_targets.cc solution/solution.cc solution/solution_checks.cc
          solution/solution_targets.cc
          submissions/entrant.cc submissions/sample_submission.cc submissions/similar.cc
          submissions/submissions.cc submissions/submit.cc submissions/submitted_file.cc
          submissions/team_question.cc
          teams/team_changes.cc teams/team_list.cc teams/teams.cc teams/top_up.cc
  PUBLIC holdout_access
  PRIVATE holdout_testset holdout_question)
