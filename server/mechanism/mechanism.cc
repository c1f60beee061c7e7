#include "server/mechanism/mechanism.h"

#include "server/mechanism/gaussian.h"
#include "server/mechanism/guess_and_check.h"
#include "server/mechanism/ladder.h"
#include "server/mechanism/laplace.h"
#include "server/mechanism/rounding.h"
#include "server/mechanism/thresholdout.h"

namespace holdout {

absl::StatusOr<std::unique_ptr<Mechanism>> MakeMechanism(const v1::Policy& policy, int64_t rows) {
  switch (policy.mechanism()) {
    case v1::MECHANISM_GAUSSIAN:
      return std::make_unique<GaussianMechanism>(rows, policy.sigma(), /*truncated=*/false);
    case v1::MECHANISM_TRUNCATED_GAUSSIAN:
      return std::make_unique<GaussianMechanism>(rows, policy.sigma(), /*truncated=*/true);
    case v1::MECHANISM_LAPLACE:
      return std::make_unique<LaplaceMechanism>(rows, policy.sigma());
    case v1::MECHANISM_THRESHOLDOUT:
      return std::make_unique<Thresholdout>(rows, policy.sigma(), policy.threshold());
    case v1::MECHANISM_GUESS_AND_CHECK:
      return std::make_unique<GuessAndCheck>(rows, policy);
    case v1::MECHANISM_LADDER:
      return std::make_unique<LadderMechanism>(rows, policy.step());
    case v1::MECHANISM_ROUNDING:
      return std::make_unique<RoundingMechanism>(rows, policy.step());
    default:
      return absl::InternalError("The session's policy names a mechanism that this server lacks.");
  }
}

}  // namespace holdout
