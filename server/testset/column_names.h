// What the name of a column says about a prediction.

#pragma once

#include <optional>

#include "server/metric/task.h"
#include "server/testset/labels.h"

namespace holdout {

enum class NameSays {
  kNothing,
  kPerhaps,      // As `label` or `output` does, which a true column may be called too.
  kTarget,       // It is the target's own name.
  kPrediction,   // As `y_pred` or `p` does. Its cells tell whether it has labels or numbers.
  kProbability,  // As `churn_proba` does.
};

NameSays WhatNameSays(absl::string_view name, absl::string_view target);

// The place of the class that a column is named for, as in `left`, `left_prob` or `P(left)`. With
// `margins`, it is as in `logit_left` or `margin(left)`.
std::optional<size_t> ClassNamed(absl::string_view name, const Task& task, const Labels& labels,
                                 bool margins);

}  // namespace holdout
