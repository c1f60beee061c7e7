// The replies to `query` and `check`, for people and for spreadsheets.

#pragma once

#include <string>

#include "holdout/v1/analyst_service.pb.h"

namespace holdout::cli {

std::string DescribeAnswers(const v1::QueryResponse& response);
std::string AnswersAsCsv(const v1::QueryResponse& response);
std::string DescribeCheck(const v1::QueryResponse& response);

}  // namespace holdout::cli
