// How a mended solution would move the ranks.

#pragma once

#include <map>
#include <vector>

#include "holdout/v1/hosting.pb.h"
#include "server/guard/owner_views.h"
#include "server/store/submissions.h"
#include "server/store/teams.h"

namespace holdout {

struct RescoredTeam {
  bool IsLeftOut(const SubmissionRecord& each) const {
    return each.IsScored() && !scores.contains(each.submission.number());
  }

  TeamRecord record;
  std::vector<SubmissionRecord> submissions = {};  // With their scores so far.
  std::map<int64_t, ExactScores> scores = {};      // The new ones, by number.
  int64_t remaining = 0;
};

// By exact scores, and in the order of the new public ranks. A rank of 0 is none.
std::vector<v1::RankMove> RankMoves(v1::Competition competition,
                                    std::map<int64_t, RescoredTeam> teams);

}  // namespace holdout
