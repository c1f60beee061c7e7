// F1 of the positive class, or averaged over the classes.

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/metric/parts.h"

namespace holdout {
namespace {

// The confusion counts that F1 needs: true positives, and false ones of both kinds together.
std::vector<Mean> Confusion(int first_class, int classes) {
  std::vector<Mean> means;
  for (int c = first_class; c < classes; ++c) {
    means.push_back(
        {absl::StrCat("correct in class ", c), absl::StrFormat("y == %d and p == %d", c, c)});
    means.push_back(
        {absl::StrCat("confused with class ", c), absl::StrFormat("(y == %d) != (p == %d)", c, c)});
  }
  return means;
}

std::vector<Mean> F1(const Shape& /*shape*/) { return Confusion(1, 2); }
std::vector<Mean> MacroF1(const Shape& shape) { return Confusion(0, shape.classes); }

double CombineF1(const std::vector<double>& m) {
  return MeanOverClasses(
      m.size() / 2, [&](size_t c) { return 2 * m[2 * c]; },
      [&](size_t c) { return 2 * m[2 * c] + m[2 * c + 1]; });
}

Range EncloseF1(const std::vector<Range>& m) {
  return EncloseOverClasses(m.size() / 2, [&](size_t c) -> Range {
    const Range correct = m[2 * c];
    const Range confused = m[2 * c + 1];
    if (!(correct.low + confused.low > 0)) return kAnyNumber;
    return {2 * correct.low / (2 * correct.low + confused.high),
            2 * correct.high / (2 * correct.high + confused.low)};
  });
}

// F1 is the true positives over the mean of the true and the predicted positives.
Values F1Values(double y, double a, double b) {
  const double truth = IsPositive(y);
  return {{(truth + IsPositive(a)) / 2, truth * IsPositive(a), (truth + IsPositive(b)) / 2,
           truth * IsPositive(b)}};
}

ClaimForm F1Claim(bool paired) { return paired ? TwoRatiosForm(F1Values) : RatioForm(F1Values); }

std::vector<Part> MacroF1Parts(const Shape& shape) {
  std::vector<Part> parts;
  parts.reserve(shape.classes);
  for (int c = 0; c < shape.classes; ++c) {
    parts.push_back({absl::StrFormat("y == %d and p == %d", c, c),
                     absl::StrFormat("((y == %d) + (p == %d)) / 2", c, c)});
  }
  return parts;
}

}  // namespace

Metric F1Metric() {
  return {.name = "f1",
          .input = Input::kLabel,
          .better = Better::kHigher,
          .limits = {0, 1},
          .means = F1,
          .score = CombineF1,
          .enclose = EncloseF1,
          .classes = Classes::kTwo,
          .scale_free = true,
          .claim = F1Claim};
}

Metric MacroF1Metric() {
  return {.name = "macro-f1",
          .input = Input::kLabel,
          .better = Better::kHigher,
          .limits = {0, 1},
          .means = MacroF1,
          .score = CombineF1,
          .enclose = EncloseF1,
          .scale_free = true,
          .parts = MacroF1Parts};
}

}  // namespace holdout
