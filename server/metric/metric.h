// What every metric is: a function of bounded means, so that any mechanism can guard it. Each has
// its file in metrics/, and one line in registry.cc.

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/base/range.h"
#include "server/privacy/unit_values.h"
#include "server/table/column.h"

namespace holdout {

// What a submission holds for each row, and so the columns that a metric's means may name.
enum class Input {
  kLabel,        // y and p: a class's place among the labels.
  kProbability,  // y as above, and p of the second class, or p0, p1, ... of more than two.
  kRanking,      // y as above, and p: (rank - 1/2)/rows of any number, with ties averaged.
  kNumber,       // y and p.
  kList,         // y0, y1, ... with their `count`, and p0, p1, ...: fingerprints of labels.
  kSet,          // Texts: the keys of distinct labels, sorted, with spaces between them.
  kText,         // Texts, as they are written.
  kAnything,     // The solution's own columns, and `prediction` or those that the owner named.
  kForAScorer,   // p: what the scorer made of the row.
  kAnswer,       // On a benchmark: a free answer, which `grade` turns into a column of the metric's
                 // name.
  kItemScores,   // On a benchmark: p, the mean of an item's own scores, with its `runs` and
                 // `passes`.
};

enum class Better { kHigher, kLower };

// What keeps one row's loss within a range, which noise needs.
enum class Bound { kNotNeeded, kClip, kErrorCap, kErrorCapAndRange, kRange };

enum class Classes {
  kAny,
  kTwo,
  kGrades,           // Their order and their distance count.
  kAnyOrFreeAnswers  // They need not be published.
};

// The public facts that a metric's means are built from.
struct Shape {
  int classes = 0;
  int list_length = 0;  // Of the longest true list.
  int k = 0;
  std::string expression;
  double clip = 0;
  double error_cap = 0;
  Range range;
  double centre = 0;  // Near the targets, so that their variance does not cancel away.
};

struct Mean {
  std::string name;
  std::string expression;
  Range range;
  bool once = false;  // It is of the targets alone, so a team pays for it only once.
};

// mean(top) / mean(bottom), of two expressions with 0 <= top <= bottom <= 1 on every row.
struct Part {
  std::string top;
  std::string bottom;
  bool of_targets = false;  // The bottom reads no prediction.
};

// The rows that are scored together, for a metric that derives each one's value itself.
struct Pairs {
  double Weight(size_t row) const { return weights.empty() ? 1 : weights[row]; }

  // The weighted mean of `value`, which is called once for each row.
  template <typename Value>
  double Mean(Value value) const {
    long double sum = 0;
    long double total = 0;
    for (size_t row = 0; row < y.size(); ++row) {
      sum += Weight(row) * value(row);
      total += Weight(row);
    }
    return total > 0 ? static_cast<double>(sum / total) : 0;
  }

  const Column& y;
  const Column& p;
  const Column& weights;
  TextColumn true_texts = {};
  TextColumn predicted_texts = {};
  double beta = 1;
};

// A free answer beside one accepted answer. Each likeness is 0 or 1, and is found with no branch on
// the accepted answer, which is secret.
struct AnswerPair {
  double same_text;
  double same_label;  // The spellings of one number match, as they do in a competition.
  double same_normalized;
  double near;           // They are numbers, within the benchmark's tolerance.
  double shared_tokens;  // This and the next are 0 unless the metric `reads_tokens`.
  double tokens;         // Of both together.
};

struct Metric {
  bool TakesACap() const { return bound == Bound::kErrorCap || bound == Bound::kErrorCapAndRange; }
  bool TakesARange() const { return bound == Bound::kRange || bound == Bound::kErrorCapAndRange; }
  bool TakesTexts() const { return input == Input::kSet || input == Input::kText; }
  bool IsRowMean() const { return mean_of_score != nullptr; }
  bool TakesNumbers() const { return input >= Input::kProbability && input <= Input::kNumber; }
  bool HasClasses() const { return input <= Input::kRanking; }

  absl::string_view name;  // As it is typed.
  Input input;
  Better better;
  Range limits;

  std::vector<Mean> (*means)(const Shape&);           // Those paid once come first.
  double (*score)(const std::vector<double>& means);  // Finite for any finite means.
  Range (*enclose)(const std::vector<Range>& means);  // Holds the score of all true means in these.

  // Only if the score rises with a single mean of row losses: the mean that has a score, or the
  // nearest one that it can.
  double (*mean_of_score)(double score) = nullptr;

  Bound bound = Bound::kNotNeeded;
  Classes classes = Classes::kAny;
  bool in_logarithms = false;  // Its numbers are above -1, and its errors are those of log(1 + x).
  bool scale_free = false;     // Multiplying all of its means by one number leaves it as it is.
  bool is_root = false;        // Of its one mean.

  // How a benchmark certifies it: by its own form of claim, or else as the mean of some parts, of
  // which those count that the open rows define. A plain mean of rows needs neither.
  ClaimForm (*claim)(bool paired) = nullptr;
  std::vector<Part> (*parts)(const Shape&) = nullptr;

  // Each row's part in the score's error, where the means' own do not give it.
  Column (*influence)(const Pairs& pairs) = nullptr;

  // What takes the place of `p`, where no expression can give it. If a row's value depends on other
  // rows' targets, the metric `couples_rows`, and noise cannot guard it.
  Column (*derive)(const Pairs& pairs) = nullptr;
  bool couples_rows = false;

  bool takes_k = false;  // As in map@5.

  // From 0 to 1. A benchmark gives a free answer its best grade against any accepted answer.
  double (*grade)(const AnswerPair& pair) = nullptr;
  bool reads_tokens = false;  // A benchmark keeps them only if one of its metrics does.
  // Of kItemScores: the expression for one item's value.
  std::string (*item_value)(int k) = nullptr;
};

const std::vector<Metric>& AllMetrics();

// Null if there is none of that name. For "map@5" it is map.
const Metric* FindMetric(absl::string_view name);

// The 5 of "map@5", or 0.
int KOf(absl::string_view name);

// A metric's own name, for that or for another that people use, such as "roc_auc".
std::string MetricNamed(absl::string_view typed);

// The same, but it refuses a metric that the job does not serve, and lists those that it does.
// `term` is the setting, and `advice` ends the message.
absl::StatusOr<std::string> RequireMetric(const char* term, absl::string_view typed,
                                          bool (*serves)(const Metric&),
                                          absl::string_view advice = "");

}  // namespace holdout
