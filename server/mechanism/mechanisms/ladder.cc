// The Ladder of Blum and Hardt (2015): a loss is released, rounded, only when it beats the released
// best by a margin. It adds no noise and is not differentially private. One form takes a session's
// expressions, and the other a competition's scores.

#include <cmath>
#include <numeric>

#include "server/base/status.h"
#include "server/mechanism/state.h"
#include "server/mechanism/sums.h"
#include "server/mechanism/width.h"
#include "server/privacy/counting.h"

namespace holdout {
namespace {

struct Best {
  static constexpr int64_t kVersion = 1;

  double loss = INFINITY;               // As it was released.
  std::vector<double> row_losses = {};  // For the parameter-free Ladder. They are secret.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Best, loss, row_losses)

absl::StatusOr<Best> BestSoFar(const Memory& memory) {
  return memory.state.bytes.empty() ? Best() : LoadState<Best>(memory.state);
}

// Releases `loss`, rounded to a multiple of `step`, if it beats the best by more than `margin`.
Released Climb(const Best& best, double loss, double margin, double step, Memory& memory,
               std::span<const double> row_losses = {}) {
  const double rounded = std::round(loss / step) / (1 / step);
  if (!(loss < best.loss - margin && rounded < best.loss))
    return {best.loss, 0, Outcome::kNoImprovement};
  memory.state = SaveState(Best{rounded, {row_losses.begin(), row_losses.end()}});
  return {rounded};
}

class Ladder final : public Mechanism {
  absl::string_view Name() const override { return "ladder"; }
  bool Takes(Option option) const override { return option == Option::kStep; }
  Reads Input() const override { return Reads::kLoss; }
  Remembers Memorizes() const override { return Remembers::kSession; }
  bool Serves(ModelKind analyst) const override { return analyst == ModelKind::kNone; }
  absl::Status Check(const Policy& requested) const override { return CheckStep(requested); }
  std::optional<Price> Cost() const override { return std::nullopt; }

  void Solve(const DatasetFacts& dataset, Policy& policy) const override {
    policy.step = 1 / static_cast<double>(Steps(policy, dataset.rows));
    Certify(dataset, policy);
  }

  double HalfWidth(const Policy& policy, const DatasetFacts& dataset) const override {
    return LadderWidth(dataset.rows, *policy.max_answers, Steps(policy, dataset.rows),
                       policy.Beta());
  }

  absl::StatusOr<Released> Decide(const Policy& policy, const Look& any, Memory& memory,
                                  NoiseSource& /*noise*/) const override {
    const auto& look = std::get<MeanLook>(any);
    ASSIGN_OR_RETURN(const Best best, BestSoFar(memory));
    return Climb(best, Sums(look.rows).Mean(look.sum), *policy.step, *policy.step, memory);
  }

  static int64_t Steps(const Policy& policy, int64_t rows) {
    return StepsOf(policy, [&](int64_t steps) {
      return LadderWidth(rows, *policy.max_answers, steps, policy.Beta());
    });
  }
};

// Its step is in the score's units. Without one it is the parameter-free Ladder, which has no
// proof, and releases the mean of the row losses.
class ScoreLadder final : public Mechanism {
  absl::string_view Name() const override { return "score-ladder"; }
  bool Takes(Option option) const override { return option == Option::kStep; }
  Reads Input() const override { return Reads::kScore; }
  Remembers Memorizes() const override { return Remembers::kSession; }
  bool Serves(ModelKind analyst) const override { return analyst == ModelKind::kNone; }
  absl::Status Check(const Policy& /*requested*/) const override { return absl::OkStatus(); }
  void Solve(const DatasetFacts& dataset, Policy& policy) const override {
    Certify(dataset, policy);
  }
  std::optional<Price> Cost() const override { return std::nullopt; }

  // Of every submission's mean loss around its expectation. The step comes on top of it.
  double HalfWidth(const Policy& policy, const DatasetFacts& dataset) const override {
    if (!policy.step) return 1;
    const double steps = std::round(dataset.scores.high / *policy.step) -
                         std::round(dataset.scores.low / *policy.step);
    if (!(steps <= 1e15)) return 1;
    return LadderDeviation(dataset.rows, *policy.max_answers, std::llround(steps), policy.Beta());
  }

  absl::StatusOr<Released> Decide(const Policy& policy, const Look& any, Memory& memory,
                                  NoiseSource& /*noise*/) const override {
    const auto& look = std::get<ScoreLook>(any);
    ASSIGN_OR_RETURN(const Best best, BestSoFar(memory));
    if (policy.step) return Climb(best, look.loss, *policy.step, *policy.step, memory);
    // The margin is the standard error of the paired differences from the best one's row losses.
    const auto n = static_cast<double>(look.rows);
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < best.row_losses.size(); ++i) {
      const double difference = look.row_losses[i] - best.row_losses[i];
      sum += difference;
      squares += difference * difference;
    }
    const double variance = std::fmax(squares - sum * sum / n, 0) / std::fmax(n - 1, 1);
    const double loss = std::accumulate(look.row_losses.begin(), look.row_losses.end(), 0.0) / n;
    // A loss in the target's units is rounded in proportion to its size.
    const bool scaled = look.in_own_units && std::abs(loss) > 1e-100;
    const double unit = scaled ? std::pow(10, std::floor(std::log10(std::abs(loss)))) : 1;
    return Climb(best, loss, std::sqrt(variance / n), unit / n, memory, look.row_losses);
  }
};

}  // namespace

const Mechanism* LadderMechanism() { return TheOnly<Ladder>(); }
const Mechanism* ScoreLadderMechanism() { return TheOnly<ScoreLadder>(); }

}  // namespace holdout
