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

// In the order of the rules, with "" where a score is not known.
std::vector<std::string> AlsoCells(const google::protobuf::RepeatedPtrField<v1::AlsoScore>& scores,
                                   bool of_private_rows = false);

// With no more digits than the noise, if any, supports.
std::string ScoreCell(double score, double noise = 0);

// Empty for a baseline's.
std::string RankCell(int64_t rank);

}  // namespace holdout::cli
