// What the files in metrics/ build their metrics from.

#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "server/metric/claim_forms.h"
#include "server/metric/metric.h"
#include "server/table/table.h"

namespace holdout {

// For a score that is its one mean.
inline double OnlyMean(const std::vector<double>& means) { return means[0]; }
inline double SameMean(double score) { return score; }

// The enclosure of a score that rises with its one mean.
template <double (*kScore)(const std::vector<double>&)>
Range Rising(const std::vector<Range>& means) {
  return {kScore({means[0].low}), kScore({means[0].high})};
}

// A share that is the mean of each row's own value, where higher is better.
inline Metric MeanOfRows(absl::string_view name, Input input,
                         std::vector<Mean> (*means)(const Shape&)) {
  return {name, input, Better::kHigher, {0, 1}, means, OnlyMean, Rising<OnlyMean>, SameMean};
}

// The means of a metric that derives each row's value, from 0 to 1.
inline std::vector<Mean> ShareOfEachRow(const Shape& /*shape*/) { return {{"value", "p"}}; }

// The mean grade of a benchmark's free answers. The same text is right under any `grade`.
inline Metric MeanGrade(absl::string_view name, double (*grade)(const AnswerPair&)) {
  Metric metric = MeanOfRows(name, Input::kAnswer, ShareOfEachRow);
  metric.grade = grade;
  return metric;
}

// A metric that only all the rows together give, as the mean of the values that it derives.
inline Metric OfAllRowsTogether(absl::string_view name, Input input, Range limits,
                                Column (*derive)(const Pairs&)) {
  const auto means = [](const Shape& /*shape*/) {
    return std::vector<Mean>{{"value", "p", kAnyNumber}};
  };
  Metric metric = {name, input, Better::kHigher, limits, means, OnlyMean, Rising<OnlyMean>};
  metric.derive = derive;
  metric.couples_rows = true;
  return metric;
}

// Noise can take a denominator to zero or below.
inline double Ratio(double above, double below) {
  return std::clamp(above / std::max(below, 1e-300), -kUnbounded, kUnbounded);
}

// Joins `pattern` for each # in 0..count-1.
inline std::string ForEachIndex(int count, absl::string_view separator,
                                const std::string& pattern) {
  std::string joined;
  for (int i = 0; i < count; ++i)
    absl::StrAppend(&joined, i == 0 ? "" : separator,
                    absl::StrReplaceAll(pattern, {{"#", absl::StrCat(i)}}));
  return joined;
}

// The mean of above/below over the classes that occur.
template <typename Above, typename Below>
double MeanOverClasses(size_t classes, Above above, Below below) {
  double sum = 0;
  double present = 0;
  for (size_t c = 0; c < classes; ++c) {
    if (below(c) <= 0) continue;
    sum += std::min(above(c) / below(c), 2.0);  // Only noise takes it past 1.
    ++present;
  }
  return Ratio(sum, present);
}

// A class that may be absent spans 0 to 1, which also covers its being left out of the mean.
template <typename Term>
Range EncloseOverClasses(size_t classes, Term term) {
  Range sum = Exactly(0);
  for (size_t c = 0; c < classes; ++c) sum = sum + Within(term(c), {0, 1});
  return sum / Exactly(static_cast<double>(classes));
}

// A column's first two moments about `centre`, from which it is at most `reach` away.
inline std::vector<Mean> Moments(const std::string& column, double centre, double reach,
                                 bool once) {
  const std::string centred = absl::StrFormat("(%s - %.17g)", column, centre);
  return {{"mean of " + column, centred, {-reach, reach}, once},
          {"square of " + column, centred + "^2", {0, std::min(reach * reach, kUnbounded)}, once}};
}

}  // namespace holdout
