// The area under the ROC curve.

#include <array>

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

// A half, plus the mean rank of the positives, less that of the negatives.
Parts AucParts(const Shape& /*shape*/) {
  return {{{1, "(y == 1) * p", "y == 1", /*of_targets=*/true},
           {-1, "(y == 0) * p", "y == 0", /*of_targets=*/true}},
          0.5};
}

// That of DeLong, DeLong and Clarke-Pearson (1988): by the share of the other class below each row.
Column AucInfluence(const Pairs& pairs) {
  std::array<RowOrder, 2> classes;
  std::array<double, 2> weights = {};
  for (RowOrder& rows : classes) rows.reserve(pairs.y.size());
  for (size_t row = 0; row < pairs.y.size(); ++row) {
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
          .parts = AucParts,
          .influence = AucInfluence};
}

}  // namespace holdout
