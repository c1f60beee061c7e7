// The metrics of metrics.h in interval arithmetic.

#pragma once

#include <vector>

#include "server/competition/metrics.h"

namespace holdout {

// `value`, with each end moved inside `limits`.
Range Within(Range value, Range limits);

// An interval, within the metric's limits, that holds the score of all true means in these.
Range Enclose(const MetricKind& metric, const std::vector<Range>& means);

// For a metric that is a row mean: the mean that has this score, or the nearest one that it can.
double MeanOfScore(const MetricKind& metric, double score);

}  // namespace holdout
