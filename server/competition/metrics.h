// Every metric is a function of bounded means, so that one mechanism guards them all.

#pragma once

#include <string>
#include <vector>

#include "holdout/v1/competition.pb.h"
#include "server/query/scan.h"

namespace holdout {

// What a submission holds for each row, and so the columns that a metric's means may name.
enum class Input {
  kLabel,        // y and p: a class's place among the labels.
  kProbability,  // y as above, and p of the second class, or p0, p1, ... of more than two.
  kRanking,      // y as above, and p: (rank - 1/2)/rows of any number, with ties averaged.
  kNumber,       // y and p.
  kList,         // y0, y1, ... with their `count`, and p0, p1, ...: fingerprints of labels.
  kAnything,     // The solution's own columns, and `prediction`.
};

inline constexpr double kUnbounded = 1e150;

// The public facts that a metric's means are built from.
struct Shape {
  int classes = 0;
  int list_length = 0;  // Of the longest true list.
  int k = 0;
  std::string expression;
  double clip = 0;
  double error_cap = 1e75;
  Range range = {-kUnbounded, kUnbounded};
  double centre = 0;  // Near the targets, so that their variance does not cancel away.
};

struct Mean {
  std::string name;
  std::string expression;
  Range range;
  bool once = false;  // It is of the targets alone, so a team pays for it only once.
};

struct MetricKind {
  v1::Metric id;
  Input input;
  bool higher_is_better;
  bool is_row_mean;  // It rises or falls with a single mean of row losses.
  Range limits;
  std::vector<Mean> (*means)(const Shape&);             // Those paid once come first.
  double (*combine)(const std::vector<double>& means);  // Finite for any finite means.
};

// How many means a metric has, which depends on the number of classes alone.
inline size_t CountMeans(const MetricKind& metric, int classes) {
  return metric.means({.classes = classes}).size();
}

// Null for a value that is no metric.
const MetricKind* FindMetric(v1::Metric id);

}  // namespace holdout
