#include "server/guard/release.h"

#include <cmath>
#include <memory>

#include "server/base/status.h"
#include "server/mechanism/gaussian.h"
#include "server/mechanism/truncated_gaussian.h"

namespace holdout {
namespace {

absl::StatusOr<std::unique_ptr<Mechanism>> MakeMechanism(const v1::Policy& policy, int64_t rows) {
  switch (policy.mechanism()) {
    case v1::MECHANISM_GAUSSIAN:
      return std::make_unique<GaussianMechanism>(rows, policy.sigma());
    case v1::MECHANISM_TRUNCATED_GAUSSIAN:
      return std::make_unique<TruncatedGaussianMechanism>(rows, policy.sigma());
    default:
      return absl::InternalError("The session's policy names a mechanism that this server lacks.");
  }
}

}  // namespace

absl::StatusOr<std::vector<v1::Answer>> ScanAndRelease(const std::vector<BoundedProgram>& programs,
                                                       const Table& dataset, const Table* own,
                                                       const v1::Policy& policy,
                                                       RandomSource& random) {
  ASSIGN_OR_RETURN(const auto mechanism, MakeMechanism(policy, dataset.rows));
  const std::vector<int64_t> sums = Scan(programs, dataset, own);
  std::vector<v1::Answer> answers(sums.size());
  for (size_t i = 0; i < sums.size(); ++i) {
    const Range range = programs[i].range;
    v1::Answer& answer = answers[i];

    answer.mutable_range()->set_low(range.low);
    answer.mutable_range()->set_high(range.high);
    answer.set_value(std::lerp(range.low, range.high, mechanism->Release(sums[i], random)));
    answer.set_noise(policy.sigma() * (range.high - range.low));
    answer.set_lower(range.low);
    answer.set_upper(range.high);
  }
  return answers;
}

}  // namespace holdout
