// The two sides of a benchmark, made of columns without a file or a server.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/metric/figure_claim.h"

namespace holdout {

struct MadeUpColumns {
  Column y;
  std::vector<Column>
      models;            // Each row's number, which predicts the class 1 if it is above a half.
  Column segments = {};  // A figure is then about the segment 1.
  Column weights = {};
  int64_t cluster_size = 0;  // Neighbouring rows then form clusters.
};

inline Side MadeUpSide(const MadeUpColumns& columns) {
  const int64_t rows = std::ssize(columns.y);
  const auto add = [&](const char* name, const Column& column, Table& table) {
    table.rows = rows;
    table.schema.Add(name, ColumnType::kNumber);
    table.columns.push_back(column);
  };
  Side side = {.units = columns.cluster_size > 0 ? rows / columns.cluster_size : rows};
  add("y", columns.y, side.targets);
  if (!columns.weights.empty()) add(" weight", columns.weights, side.targets);
  add("", columns.segments.empty() ? Column(rows) : columns.segments, side.targets);
  for (const Column& model : columns.models) add("p", model, side.models.emplace_back());
  for (int64_t row = 0; columns.cluster_size > 0 && row < rows; ++row) {
    const int64_t cluster = row / columns.cluster_size;
    side.clusters.push_back(static_cast<double>(cluster));
  }
  return side;
}

inline Figure MadeUpFigure(const std::string& metric, const MadeUpColumns& columns) {
  Task task = {.metric = FindMetric(metric),
               .labels = {"0", "1"},
               .weighted = !columns.weights.empty(),
               .threshold = 0.5};
  if (task.metric->TakesACap()) task.error_cap = 1;
  return {std::vector(columns.models.size(), task),
          columns.segments.empty() ? std::nullopt : std::optional(1.0)};
}

// On one model, or on the first of two minus the second. It is null if the open rows leave that
// undefined.
inline std::shared_ptr<const Evidence> MadeUpEvidence(const std::string& metric,
                                                      const MadeUpColumns& open,
                                                      const MadeUpColumns& sealed,
                                                      bool sharp = false) {
  const Side first = MadeUpSide(open);
  const Side second = MadeUpSide(sealed);
  const auto fitted = FigureClaim::Fit(MadeUpFigure(metric, open), {first},
                                       {first.units, second.units, open.cluster_size}, sharp);
  return fitted ? fitted->WithSealed({second}) : nullptr;
}

}  // namespace holdout
