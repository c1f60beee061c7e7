#include "server/guard/release.h"

#include <algorithm>
#include <cmath>

#include "server/base/status.h"
#include "server/policy/kind.h"

namespace holdout {
namespace {

// From the scale of 0 to 1 to the expression's units. The interval is rounded outwards.
v1::Answer InUnits(const Released& released, Range range, const v1::Policy& policy) {
  const auto at = [&](double share) { return std::lerp(range.low, range.high, share); };
  v1::Answer answer;
  answer.mutable_range()->set_low(range.low);
  answer.mutable_range()->set_high(range.high);
  answer.set_value(at(released.value));
  answer.set_noise(released.noise * (range.high - range.low));
  answer.set_outcome(released.outcome);
  answer.set_lower(range.low);
  answer.set_upper(range.high);
  answer.set_guarantee(v1::GUARANTEE_NONE);

  const double half_width =
      released.half_width.value_or(policy.has_half_width() ? policy.half_width() : 1);
  const double lower = released.value - half_width;
  const bool may_be_worse = released.outcome == v1::OUTCOME_NO_IMPROVEMENT;
  const double upper = may_be_worse ? 1 : released.value + half_width;
  if (half_width >= 1 || (lower <= 0 && upper >= 1)) return answer;
  answer.set_lower(std::clamp(std::nextafter(at(lower), -INFINITY), range.low, range.high));
  answer.set_upper(std::clamp(std::nextafter(at(upper), INFINITY), range.low, range.high));
  answer.set_guarantee(GuaranteeOf(policy));
  return answer;
}

Asked InShares(const Guess& guess, Range range) {
  const double width = range.high - range.low;
  Asked asked = {.guess = (guess.centre.value_or(guess.value) - range.low) / width};
  if (guess.tolerance) asked.tolerance = *guess.tolerance / width;
  return asked;
}

}  // namespace

bool WouldConfirm(double mean, const Guess& guess, Range range, const GuessAndCheck& mechanism,
                  const Memory& memory) {
  const Asked asked = InShares(guess, range);
  return mechanism.Confirms(InShares({mean}, range).guess, asked.guess, asked.tolerance.value_or(0),
                            memory);
}

absl::StatusOr<std::vector<v1::Answer>> ScanAndRelease(const Work& work, const v1::Policy& policy,
                                                       Memory& memory, NoiseSource& noise) {
  ASSIGN_OR_RETURN(const auto mechanism, MakeMechanism(policy, work.dataset.rows));
  const bool guesses = KindOf(policy).guesses;
  const std::vector<int64_t> sums = Scan(work.programs, work.dataset, work.own);
  std::vector<v1::Answer> answers;
  for (size_t i = 0; i < sums.size(); ++i) {
    if (guesses && memory.corrections >= policy.max_corrections()) break;
    const Range range = work.programs[i].range;
    Asked asked = guesses ? InShares(work.guesses.at(i), range) : Asked();
    asked.sum = sums[i];
    v1::Answer& answer =
        answers.emplace_back(InUnits(mechanism->Release(asked, memory, noise), range, policy));
    if (guesses) answer.set_guess(work.guesses[i].value);
    if (answer.outcome() != v1::OUTCOME_CONFIRMED) continue;
    answer.set_value(answer.guess());
    answer.set_lower(std::min(answer.lower(), answer.guess()));
    answer.set_upper(std::max(answer.upper(), answer.guess()));
  }
  return answers;
}

}  // namespace holdout
