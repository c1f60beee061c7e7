#pragma once

#include <string>
#include <vector>

#include "holdout/v1/competition.pb.h"
#include "server/competition/metrics.h"
#include "server/table/table.h"

namespace holdout {

// Summed in extended precision.
double ExactMean(const Column& values);

// (rank - 1/2)/n for each value, with ties averaged. None may be missing.
Column Ranks(const Column& values);

// One submission's score on one part of the solution, as a function of means.
class Scorer {
 public:
  enum class Part { kPublic, kPrivate };  // Without Private rows, both are the Public ones.
  enum class Bounded { kNo, kByTheRules };

  // Copies that part's rows, and sees no others. Fails only for the owner's wrong expression.
  static absl::StatusOr<Scorer> Make(const v1::Competition& competition, const Table& solution,
                                     const Table& predictions, Part part, Bounded bounded);

  // Changes the bounds, and keeps the rows.
  absl::Status Bound(const v1::Competition& competition, Bounded bounded);

  const MetricKind& metric() const { return *metric_; }
  const std::vector<Mean>& means() const { return means_; }
  const std::vector<BoundedProgram>& programs() const { return programs_; }  // One for each mean.
  size_t once() const;  // How many of the means, the first ones, a team pays for only once.
  const Table& targets() const { return targets_; }
  const Table& predictions() const { return predictions_; }

  // Secret, both. Values are clamped to the mean's range, and a missing one is its worse end.
  Column Rows(size_t mean) const;
  std::vector<double> ExactMeans() const;

  // From exact or released means, within the metric's limits.
  double Score(std::vector<double> means) const;

  // The standard deviation that noise of `sigma` on each mean gives the score, to first order.
  double Noise(std::vector<double> means, double sigma) const;

 private:
  void Clamp(std::vector<double>& means) const;

  const MetricKind* metric_ = nullptr;
  Table targets_;
  Table predictions_;
  std::vector<Mean> means_;
  std::vector<BoundedProgram> programs_;
};

// The score with no bounds and no noise. It is secret.
absl::StatusOr<double> ExactScore(const v1::Competition& competition, const Table& solution,
                                  const Table& predictions, Scorer::Part part);

}  // namespace holdout
