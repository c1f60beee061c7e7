// An analyst as a linear dynamical system, in numbers alone.

#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "holdout/v1/run.pb.h"
#include "server/privacy/depth.h"

namespace holdout {

inline constexpr int kMaxStateSize = 256;  // And the most queries in a round.

// v1::LinearSystem says what the parts mean. Here none is left out.
struct System {
  v1::ModelKind kind = v1::MODEL_KIND_UNSPECIFIED;
  Eigen::MatrixXd a;
  Eigen::MatrixXd b;
  Eigen::VectorXd c;
  Eigen::VectorXd start;  // Within the ball.
  Eigen::VectorXd low;    // The ends of the queries' ranges.
  Eigen::VectorXd high;
  Schedule steps;
  std::optional<double> radius;
  int64_t rounds = 0;

  // The state after round k.
  Eigen::VectorXd Update(const Eigen::VectorXd& state, const Eigen::VectorXd& answers,
                         int64_t k) const;

  // Each answer moved into its range.
  Eigen::VectorXd Clamped(const Eigen::VectorXd& answers) const;
};

// Checks the shapes and the numbers, but not whether the system is of its kind.
absl::StatusOr<System> ReadSystem(const v1::LinearSystem& given, int64_t rounds);

}  // namespace holdout
