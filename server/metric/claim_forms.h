// The forms of claim that several metrics share. docs/audit.md derives each.

#pragma once

#include "server/privacy/unit_values.h"

namespace holdout {

// A ratio, or the difference of two that share their bottom. `values` gives {bottom, top}.
ClaimForm RatioForm(Values (*values)(double y, double a, double b));

// A plain mean over the rows.
ClaimForm MeanForm(bool paired);

// The difference of two ratios. `values` gives {bottom, top} of each model in turn.
ClaimForm TwoRatiosForm(Values (*values)(double y, double a, double b));

// 1 for the second of two classes, and 0 for any other label.
inline double IsPositive(double label) { return static_cast<double>(label == 1); }

}  // namespace holdout
