#include "server/metric/answers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "absl/strings/str_cat.h"
#include "server/base/status.h"
#include "server/metric/metric.h"
#include "server/system/thread_pool.h"

namespace holdout {
namespace {

// Each accepted answer has a run of columns: the four numbers of a FreeAnswer, and then its tokens.
constexpr size_t kFirstToken = 4;

std::string AnswerColumn(size_t answer, size_t place) {
  return absl::StrCat("answer ", answer, " ", place);
}

double CellOf(const FreeAnswer& answer, size_t place) {
  if (place < kFirstToken)
    return std::array{answer.label, answer.text, answer.normalized, answer.number}[place];
  return place - kFirstToken < answer.tokens.size() ? answer.tokens[place - kFirstToken] : NAN;
}

AnswerPair PairOf(const FreeAnswer& given, std::span<const Column> accepted, size_t row,
                  Tolerance tolerance) {
  double length = 0;
  double shared = 0;
  for (const Column& column : accepted.subspan(kFirstToken)) {
    const double token = column[row];
    length += static_cast<double>(!std::isnan(token));
    for (const double other : given.tokens) shared += static_cast<double>(token == other);
  }

  const auto same = static_cast<double>(given.text == accepted[1][row]);
  const double label = std::max(same, static_cast<double>(given.label == accepted[0][row]));
  const double normalized =
      std::max(same, static_cast<double>(given.normalized == accepted[2][row]));
  const double number = accepted[3][row];
  const double allowed = std::max(tolerance.absolute, tolerance.relative * std::abs(number));
  // The last term forgives what decimal fractions lose in binary, so that 0.4 is within 0.1 of 0.3.
  const auto near = static_cast<double>(std::abs(given.number - number) <= allowed * (1 + 1e-9));
  const auto fine_enough =
      static_cast<double>(std::abs(number) < kLongNumber * std::max(allowed, 1.0));
  return {same,       label,
          normalized, near * std::max(fine_enough, label),
          shared,     length + static_cast<double>(given.tokens.size())};
}

}  // namespace

absl::Status AddAcceptedAnswers(const std::vector<std::vector<FreeAnswer>>& accepted,
                                Table& benchmark) {
  size_t answers = 1;
  size_t tokens = 0;
  for (const std::vector<FreeAnswer>& row : accepted) {
    answers = std::max(answers, row.size());
    for (const FreeAnswer& answer : row) tokens = std::max(tokens, answer.tokens.size());
  }
  tokens = tokens == 0 ? 0 : std::bit_ceil(tokens);
  const size_t columns = answers * (kFirstToken + tokens);
  if (columns > 20'000 || columns * accepted.size() > size_t{1} << 28) {
    return Invalid(
        "An item has %d accepted answers, and an answer up to %d tokens. For %d items that is more "
        "than can be held. Shorten the longest, or grade them yourself and send ⟦scores⟧.",
        answers, tokens, accepted.size());
  }
  for (size_t answer = 0; answer < answers; ++answer) {
    for (size_t place = 0; place < kFirstToken + tokens; ++place) {
      benchmark.schema.Add(AnswerColumn(answer, place), ColumnType::kNumber);
      Column& column = benchmark.columns.emplace_back();
      for (const std::vector<FreeAnswer>& row : accepted)
        column.push_back(answer < row.size() ? CellOf(row[answer], place) : NAN);
    }
  }
  return absl::OkStatus();
}

Table GradeAnswers(const Table& benchmark, const std::vector<FreeAnswer>& answers,
                   Tolerance tolerance) {
  Table grades = {.rows = benchmark.rows};
  std::vector<double (*)(const AnswerPair&)> graders;
  for (const Metric& metric : AllMetrics()) {
    if (metric.grade == nullptr) continue;
    graders.push_back(metric.grade);
    grades.schema.Add(std::string(metric.name), ColumnType::kNumber);
    grades.columns.emplace_back(benchmark.rows);
  }
  size_t width = kFirstToken;
  while (benchmark.schema.Find(AnswerColumn(0, width))) ++width;
  for (size_t answer = 0; const auto first = benchmark.schema.Find(AnswerColumn(answer, 0));
       ++answer) {
    const std::span<const Column> accepted = std::span(benchmark.columns).subspan(*first, width);
    ThreadPool::Shared().ForEachRange(answers.size(), 4096, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        const AnswerPair pair = PairOf(answers[row], accepted, row, tolerance);
        for (size_t i = 0; i < graders.size(); ++i) {
          const double grade = std::max(graders[i](pair), pair.same_text);
          grades.columns[i][row] = std::max(grades.columns[i][row], grade);
        }
      }
    });
  }
  return grades;
}

}  // namespace holdout
