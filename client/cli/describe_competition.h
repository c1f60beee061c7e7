// Competitions, leaderboards and submissions in words.

#pragma once

#include <string>
#include <vector>

#include "holdout/v1/competition.pb.h"

namespace holdout::cli {

std::string DescribeCompetition(const v1::Competition& competition);
std::string DescribeLeaderboard(const v1::Leaderboard& board);
std::string DescribeSubmissions(const std::vector<v1::Submission>& submissions);
std::string DescribeAllowance(const v1::Allowance& allowance);

std::string ScoreCell(double score);

}  // namespace holdout::cli
