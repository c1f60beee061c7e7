// What a job can ask the guard to measure. None of it says what the answers cost.

#pragma once

#include <functional>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "server/mechanism/cells.h"
#include "server/mechanism/policy.h"
#include "server/query/cell_scan.h"
#include "server/query/scan.h"

namespace holdout {

// In the expression's own units.
struct Guess {
  double value = 0;
  std::optional<double> tolerance = {};
  std::optional<double> centre = {};  // What the tolerance is around, if not `value`.
};

// The means of some expressions over a dataset's rows. What it points to must outlive the request.
struct Means {
  const std::vector<BoundedProgram>* programs;
  const Table* own = nullptr;           // The analyst's columns, in the dataset's row order.
  std::span<const Guess> guesses = {};  // One for each program if the mechanism takes them.
  // If it is set, each mean costs so many times its price, and gets an interval about the table
  // too.
  std::optional<int64_t> spend = {};
  // With a `spend`: each mean is taken in each of these cells, one cell after another.
  const Partition* partition = nullptr;
};

// Of one of those programs, which must have a `spend`.
inline Tariff TariffOf(const Policy& policy, const Means& means, const BoundedProgram& mean) {
  return TariffOf(policy,
                  means.partition != nullptr ? static_cast<int64_t>(means.partition->cells()) : 1,
                  mean.range.low == -mean.range.high, *means.spend);
}

// In answers.
inline int64_t PriceOf(const Means& means, const Policy& policy) {
  int64_t price = 0;
  for (const BoundedProgram& each : *means.programs)
    price += means.spend ? TariffOf(policy, means, each).price : 1;
  return price;
}

inline double WorkOf(const Means& means, int64_t rows) {
  return means.partition != nullptr ? WorkOf(*means.partition, *means.programs, rows)
                                    : WorkOf(*means.programs, rows);
}

// The same means again and again, each time at the state that the answers before have led to.
struct Rounds {
  Means means;
  int64_t count = 1;
  std::vector<double> state;

  // Takes a round's answers, and returns the next state. It sees them before they are paid for, so
  // it must own all that it changes. The guard destroys it.
  std::function<std::vector<double>(std::span<const double> answers)> next;

  // For a session that awaits a run: the analyst that the job enforces, and all of the run's
  // answers.
  AnalystModel model = {};
  int64_t answers_in_all = 0;
};

// A team's predictions, to be scored on the Public rows as its competition's rules say. Under
// noise, the metric's means before `first_mean` are left out, because the team has them already.
struct Predictions {
  const Table* table;
  size_t first_mean = 0;
};

// The first stands for a request that needs no look at the rows.
using Work = std::variant<std::monostate, Means, Rounds, Predictions>;

}  // namespace holdout
