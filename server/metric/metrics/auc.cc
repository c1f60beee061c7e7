// The area under the ROC curve.

#include <array>
#include <cmath>

#include "server/metric/parts.h"
#include "server/metric/scorer.h"

namespace holdout {
namespace {

// For a share s of positives, s (1 - s) (AUC - 1/2) is the last mean. Changing one row's label
// moves that row's value within the range, and no other row's.
std::vector<Mean> Auc(const Shape& /*shape*/) {
  // The share's noise stays in all of a team's scores, so it is worth four answers to halve it.
  std::vector<Mean> means(4, {"share of positives", "y", {}, true});
  means.push_back({"label times rank", "(y - 0.5) * (p - 0.5)", {-0.25, 0.25}});
  return means;
}

double CombineAuc(const std::vector<double>& m) {
  const double share = (m[0] + m[1] + m[2] + m[3]) / 4;
  return 0.5 + Ratio(m[4], share * (1 - share));
}

// Each release of the share holds on its own.
Range EncloseAuc(const std::vector<Range>& m) {
  const Range share = (m[0] + m[1] + m[2] + m[3]) / Exactly(4);
  return Exactly(0.5) + m[4] / (Exactly(0.25) - Square(share - Exactly(0.5)));
}

// With d the difference between two models' ranks and s the share of positives, their difference in
// AUC is mean(y d) / (s (1 - s)). One model alone is compared with a constant, whose AUC is a half.
constexpr Values kCounted = Values::Only(0);
constexpr Values kPositive = Values::Only(1);
constexpr Values kRankGap = Values::Only(2);
constexpr Values kPositiveRankGap = Values::Only(3);

Values AucValues(double y, double a, double b) {
  return {{1, IsPositive(y), a - b, IsPositive(y) * (a - b)}};
}

double AucGap(const Values& means) {
  const double positives = means[1];
  const double negatives = means[0] - positives;
  if (!(positives > 0 && negatives > 1e-12 * means[0])) return NAN;
  return (means[3] * means[0] - positives * means[2]) / (positives * negatives);
}

// The line through two points of s (1 - s) takes its place. That is a tangent, which lies above it,
// or for a bar below 0 the chord over a window on s, which lies below it.
void AucGapExceeds(double sign, double bar, ClaimBuilder& claim) {
  const Range share = bar < 0 ? claim.Window(kPositive, kCounted)
                              : Exactly(claim.Mean(kPositive) / claim.Mean(kCounted));
  const Values gap = sign * kRankGap;
  const Values gain = sign * kPositiveRankGap - bar * (1 - share.low - share.high) * kPositive;
  // The gaps add up to 0, so any multiple of them can be taken off. This one leaves the least
  // variance.
  const double multiple =
      claim.MeanProduct(gain, gap) / std::max(claim.MeanProduct(gap, gap), 1e-300);
  claim.Positive(gain - multiple * gap - bar * share.low * share.high * kCounted);
}

ClaimForm AucClaim(bool paired) {
  if (paired) return {4, AucValues, AucGap, AucGapExceeds};
  return {4, [](double y, double a, double /*b*/) { return AucValues(y, a, 0.5); },
          [](const Values& means) { return 0.5 + AucGap(means); },
          [](double sign, double bar, ClaimBuilder& claim) {
            AucGapExceeds(sign, bar - sign / 2, claim);
          }};
}

// That of DeLong, DeLong and Clarke-Pearson (1988): by the share of the other class below each row.
Column AucInfluence(const Pairs& pairs) {
  std::array<RowOrder, 2> classes;
  std::array<double, 2> weights = {};
  for (RowOrder& rows : classes) rows.reserve(pairs.y.size());
  for (uint32_t row = 0; row < pairs.y.size(); ++row) {
    classes[pairs.y[row] == 1 ? 1 : 0].push_back(row);
    weights[pairs.y[row] == 1 ? 1 : 0] += pairs.Weight(row);
  }
  const double all = weights[0] + weights[1];
  Column influence(pairs.y.size());
  for (size_t c = 0; c < 2 && weights[0] * weights[1] > 0; ++c) {
    const RowOrder& rows = classes[c];
    const double own = weights[c];
    Column below = Ranks(Gather(pairs.p, rows),
                         pairs.weights.empty() ? Column() : Gather(pairs.weights, rows));
    double mean = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      below[i] = (pairs.p[rows[i]] * all - below[i] * own) / (all - own);
      mean += pairs.Weight(rows[i]) * below[i] / own;
    }
    for (size_t i = 0; i < rows.size(); ++i)
      influence[rows[i]] = (c == 1 ? 1 : -1) * pairs.Weight(rows[i]) * (below[i] - mean) / own;
  }
  return influence;
}

}  // namespace

Metric AucMetric() {
  return {.name = "auc",
          .input = Input::kRanking,
          .better = Better::kHigher,
          .limits = {0, 1},
          .means = Auc,
          .score = CombineAuc,
          .enclose = EncloseAuc,
          .classes = Classes::kTwo,
          .claim = AucClaim,
          .influence = AucInfluence};
}

}  // namespace holdout
