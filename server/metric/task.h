// What is predicted, and how it is scored. All of it is public. competition.proto documents the
// fields, under Rules and Competition.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/metric/metric.h"
#include "server/table/schema.h"

namespace holdout {

// When two labels are the same. The first three are in the order of the proto's. A competition
// keeps the rule that its solution was stored under.
enum class Match {
  kAsInTheFirstRelease,
  kValue,
  kText,
  kValueAsInTheSecondRelease,
  kTextAsInTheSecondRelease
};

// Under noise, a log loss takes probabilities as at least this far from 0 and 1.
inline constexpr double kDefaultClip = 0.01;

struct Task {
  bool HigherIsBetter() const { return metric->better == Better::kHigher && !lower_is_better; }

  // Whether the score follows from one plain mean over the rows, as the Ladder's proof needs.
  bool IsRowMean() const { return metric->IsRowMean() && targets == 1 && !weighted && !grouped; }

  // Whether its size depends on the units of the target.
  bool InOwnUnits() const {
    return metric->IsRowMean() && (metric->TakesACap() || metric->TakesARange());
  }

  // The same with no bound on a row's loss, as exact scores have it.
  Task Unbounded() const {
    Task plain = *this;
    plain.clip = plain.error_cap = std::nullopt;
    plain.range.reset();
    return plain;
  }

  const Metric* metric = nullptr;
  std::vector<std::string> labels = {};
  bool hide_labels = false;
  bool labels_unordered = false;
  Match match = Match::kValue;
  int k = 0;
  double beta = 1;
  std::string expression = {};
  bool lower_is_better = false;

  // In a competition. With several targets, there is one column of predictions for each.
  size_t targets = 1;
  bool weighted = false;
  bool grouped = false;

  std::optional<double> clip = {};
  std::optional<double> error_cap = {};
  std::optional<Range> range = {};

  // A number above this predicts the positive class. On a benchmark, a label need not be one of
  // `labels`.
  std::optional<double> threshold = {};
  bool accepts_other_labels = false;

  // What a file of predictions has.
  std::vector<std::string> prediction_columns = {};
  bool named_predictions = false;  // They are numbers that keep their names.
  std::optional<ColumnType> prediction_type = {};
  bool refuses_slips = false;
  bool refuses_rival_columns =
      false;  // Otherwise the one with the target's name is the prediction.
};

}  // namespace holdout
