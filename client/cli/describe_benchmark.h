// A benchmark's messages in words.

#pragma once

#include <string>

#include "holdout/v1/benchmark_service.pb.h"

namespace holdout::cli {

template <typename Item>
using Repeated = google::protobuf::RepeatedPtrField<Item>;

std::string DescribeBenchmark(const v1::Benchmark& benchmark);
std::string DescribeForecasts(const Repeated<v1::WidthForecast>& forecasts);
std::string DescribeSpending(const v1::BenchmarkGrant& grant);

// It stands for a reply's `note`, which `benchmark show` and the JSON have in full.
inline constexpr const char* kWhatCertifiedMeans =
    "What is certified holds however many models are tried. `holdout benchmark show` has the "
    "terms.\n";

// A table, and then why some have no interval. `heading` is that of their values.
std::string DescribeScores(const Repeated<v1::Score>& scores, const std::string& heading);

// The ranking, and then the models' other scores.
std::string DescribeEntries(const Repeated<v1::BoardEntry>& entries, const std::string& metric);

// After an empty line, if there are any.
std::string DescribeDifferences(const Repeated<v1::Difference>& differences);

// A comment for a pull request.
std::string ComparisonInMarkdown(const v1::CompareResponse& comparison);

}  // namespace holdout::cli
