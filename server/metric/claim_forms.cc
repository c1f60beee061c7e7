#include "server/metric/claim_forms.h"

namespace holdout {
namespace {

// The condition is linear in q, and its second term has the expectation 0 where q is the lower
// model's true ratio. So if it holds at both ends of a window on that ratio, the claim is true.
void OneRatioExceedsTheOther(double sign, double bar, ClaimBuilder& claim) {
  const size_t higher = sign > 0 ? 0 : 2;
  const size_t lower = 2 - higher;
  const auto excess = [&](size_t model, double ratio) {
    const Values bottom = Values::Only(model);
    return 1 / claim.Mean(bottom) * (Values::Only(model + 1) - ratio * bottom);
  };
  const Range window = claim.Window(Values::Only(lower + 1), Values::Only(lower));
  claim.Positive(excess(higher, window.low + bar) - excess(lower, window.low));
  claim.Positive(excess(higher, window.high + bar) - excess(lower, window.high), /*echoes=*/true);
}

}  // namespace

ClaimForm RatioForm(Values (*values)(double y, double a, double b)) {
  return {2, values, [](const Values& means) { return means[1] / means[0]; },
          [](double sign, double bar, ClaimBuilder& claim) {
            claim.Positive(sign * Values::Only(1) - bar * Values::Only(0));
          }};
}

ClaimForm MeanForm(bool /*paired*/) {
  return RatioForm([](double /*y*/, double a, double b) { return Values{{1, a - b}}; });
}

ClaimForm TwoRatiosForm(Values (*values)(double y, double a, double b)) {
  return {4, values, [](const Values& means) { return means[1] / means[0] - means[3] / means[2]; },
          OneRatioExceedsTheOther};
}

}  // namespace holdout
