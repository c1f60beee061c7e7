// The half-widths that a benchmark can expect, before it has a model.

#pragma once

#include <optional>

#include "server/metric/sides.h"
#include "server/privacy/claim.h"

namespace holdout {

// The message WidthForecast in benchmark.proto documents each.
struct Widths {
  double ordinary = 0;
  std::optional<double> first, hundredth, final, least_gain;
};

// For a made-up model of these targets: an AUC of about 0.9, errors of half the targets' standard
// deviation, or seven items in ten right. `open` has no models. It may be a sample of the split's
// open rows if there are no clusters. None if those rows leave the metric undefined.
std::optional<Widths> ForecastWidths(Task task, Side open, const Split& split, double confidence);

// Open rows for a plan: classes 0 and 1 with this share of positives, or else normal numbers.
Side MadeUpRows(const Metric& metric, int64_t open_rows, double positives);

// How many times its rows a benchmark would need for a fresh verdict to show "`sign` times the
// score is at least `bar`" four times in five, if the open rows are typical. None if no number
// would do.
std::optional<double> GrowthToShow(const Evidence& evidence, double sign, double bar,
                                   double confidence);

}  // namespace holdout
