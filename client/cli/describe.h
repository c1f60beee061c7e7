// The API's messages in words. What is a sentence ends with a line end, and what is a cell does
// not.

#pragma once

#include <string>

#include "holdout/v1/types.pb.h"

namespace holdout::cli {

// Whether it allows one progressive run, and no queries.
bool IsForOneRun(const v1::Policy& policy);

std::string DescribePolicy(const v1::Policy& policy);
std::string DescribeIntervals(const v1::Policy& policy);
std::string DescribeGrant(const v1::Grant& grant);
std::string DescribeBudget(const v1::Budget& budget);
std::string DescribeGuarantee(v1::Guarantee guarantee, const std::string& note);

std::string DescribeToken(const std::string& analyst, const std::string& token);

// How many show its first two digits.
int DecimalsOf(double noise);

// To as many decimals as the noise leaves meaningful.
std::string ValueCell(const v1::Answer& answer);
std::string NoiseCell(const v1::Answer& answer);

// Empty for a plain measurement.
std::string OutcomeCell(const v1::Answer& answer);

// "at least 0.01", and "met: at least 0.01". Both are empty without a requirement.
std::string RequirementCell(const v1::Answer& answer);
std::string VerdictCell(const v1::Answer& answer);

// Rounded outwards, to three digits of its width.
std::string IntervalCell(double lower, double upper);
std::string IntervalCell(const v1::Answer& answer);

// To three digits, or "none".
std::string FigureCell(bool present, double figure);

std::string RangeCell(const v1::Range& range);

// In UTC, to the second.
std::string TimeCell(const google::protobuf::Timestamp& time);

}  // namespace holdout::cli
