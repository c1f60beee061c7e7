#include "server/competition/guards.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "server/base/status.h"
#include "server/competition/certificate.h"
#include "server/guard/release.h"
#include "server/mechanism/ladder.h"

namespace holdout {
namespace {

// The state is the released means that a team pays for only once.
absl::StatusOr<Guarded> AddNoise(const Scored& scored, NoiseSource& noise,
                                 v1::Submission& submission) {
  const Scorer& scorer = scored.scorer;
  const std::vector<BoundedProgram> unpaid(scorer.programs().begin() + std::ssize(scored.state),
                                           scorer.programs().end());
  Guarded guarded;
  Memory unused;
  ASSIGN_OR_RETURN(guarded.answers,
                   ScanAndRelease({unpaid, scorer.targets(), &scorer.predictions()}, scored.policy,
                                  unused, noise));
  std::vector<double> means = scored.state;
  for (v1::Answer& answer : guarded.answers) {
    answer.set_expression(scorer.means()[means.size()].name);
    means.push_back(answer.value());
  }
  if (scored.state.empty()) guarded.state.assign(means.begin(), means.begin() + scorer.once());
  submission.set_score(scorer.Score(means));
  submission.set_noise(scorer.Noise(means, scored.policy.sigma()));
  CertifyNoisy(scored.competition, scorer, means, submission);
  return guarded;
}

// The parameter-free Ladder, which has no proof. Its margin is the standard error of the paired
// differences from the best submission's row losses. It rounds to `unit` divided by the rows.
std::optional<double> FreeLadderStep(std::optional<double> best, std::span<const double> best_rows,
                                     std::span<const double> rows, double unit) {
  const auto n = static_cast<double>(rows.size());
  double sum = 0;
  double squares = 0;
  for (size_t i = 0; i < best_rows.size(); ++i) {
    const double difference = rows[i] - best_rows[i];
    sum += difference;
    squares += difference * difference;
  }
  const double variance = std::fmax(squares - sum * sum / n, 0) / std::fmax(n - 1, 1);
  return Climb(best, std::accumulate(rows.begin(), rows.end(), 0.0) / n, std::sqrt(variance / n),
               unit / n);
}

// The state is the best submission's row losses, if there is no step, and then its released loss.
Guarded ClimbLadder(const Scored& scored, v1::Submission& submission) {
  const Scorer& scorer = scored.scorer;
  const std::vector<double>& state = scored.state;
  const v1::Rules& rules = scored.competition.rules();
  const double sign = scored.competition.higher_is_better() ? -1 : 1;
  const std::optional<double> best = state.empty() ? std::nullopt : std::optional(state.back());
  Column losses;
  std::optional<double> better;
  if (rules.has_step()) {
    better = LadderStep(best, sign * scorer.Score(scorer.ExactMeans()), rules.step());
  } else {
    losses = scorer.Rows(0);
    for (double& loss : losses) loss *= sign;
    // A loss in the target's units is rounded in proportion to its size.
    const Input input = scorer.metric().input;
    const double size = std::abs(ExactMean(losses));
    const bool own_units = (input == Input::kNumber || input == Input::kAnything) && size > 1e-100;
    better = FreeLadderStep(best, {state.data(), state.size() - (best ? 1 : 0)}, losses,
                            own_units ? std::pow(10, std::floor(std::log10(size))) : 1);
  }
  const Range limits = scorer.metric().limits;
  const double released = sign * (better ? *better : *best) + 0.0;
  submission.set_score(rules.has_step() ? std::clamp(released, limits.low, limits.high)
                                        : scorer.Score({released}));
  submission.set_no_improvement(!better);
  CertifyLadder(scored.competition, scorer, released, submission);
  if (!better) return {};
  Guarded guarded = {.state = {losses.begin(), losses.end()}};
  guarded.state.push_back(*better);
  return guarded;
}

}  // namespace

absl::StatusOr<Guarded> ApplyGuard(const Scored& scored, NoiseSource& noise,
                                   v1::Submission& submission) {
  switch (scored.competition.rules().guard()) {
    case v1::GUARD_GAUSSIAN:
      return AddNoise(scored, noise, submission);
    case v1::GUARD_LADDER:
      return ClimbLadder(scored, submission);
    case v1::GUARD_EXACT:
      submission.set_score(submission.exact_public_score());
      return Guarded();
    default:
      return absl::InternalError("The competition has a guard that this server lacks.");
  }
}

}  // namespace holdout
