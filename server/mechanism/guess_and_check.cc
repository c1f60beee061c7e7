#include "server/mechanism/guess_and_check.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "server/mechanism/sums.h"
#include "server/privacy/counting.h"

namespace holdout {

GuessAndCheck::GuessAndCheck(int64_t rows, const v1::Policy& policy)
    : rows_(rows),
      steps_(std::llround(1 / policy.step())),
      beta_(1 - policy.confidence()),
      widest_(policy.has_half_width() ? policy.half_width() - kGridStep : 1) {}

bool GuessAndCheck::Confirms(double mean, double guess, double tolerance,
                             const Memory& memory) const {
  const double surprise = GuessSurprise({memory.answers, memory.corrections, steps_ + 1}, beta_);
  return ChernoffIntervalWithin(rows_, mean, surprise, guess - tolerance, guess + tolerance);
}

Released GuessAndCheck::Decide(const Asked& asked, Memory& memory, NoiseSource& /*noise*/) const {
  const GuessHistory history = {memory.answers, memory.corrections, steps_ + 1};
  const double surprise = GuessSurprise(history, beta_);
  // Three standard errors of the gap between this sample and another of its size.
  const double room = 3 * std::numbers::sqrt2 * SamplingError(rows_);
  const double tolerance =
      asked.tolerance.value_or(std::min(HoeffdingWidth(rows_, surprise) + room, widest_));
  const double mean = Sums(rows_).Mean(asked.sum);
  if (Confirms(mean, asked.guess, tolerance, memory)) {
    return {asked.guess, 0, v1::OUTCOME_CONFIRMED, tolerance + kGridStep};
  }
  const auto steps = static_cast<double>(steps_);
  return {std::round(mean * steps) / steps, 0, v1::OUTCOME_CORRECTED,
          CorrectionWidth(rows_, history, beta_)};
}

}  // namespace holdout
