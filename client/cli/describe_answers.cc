#include "client/cli/describe_answers.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/describe.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/wording.h"
#include "server/wire/csv.h"

namespace holdout::cli {
namespace {

constexpr double kLongestBar = 30;

std::string Subject(const v1::Answer& answer) {
  return answer.has_quantile()
             ? absl::StrCat("the ", answer.quantile(), " quantile of ", answer.expression())
             : answer.expression();
}

// A value that is no measurement, or a missing interval, needs all of the note.
std::string GuaranteeInALine(const v1::QueryResponse& response) {
  v1::Guarantee best = v1::GUARANTEE_NONE;
  bool all_measured = true;
  for (const v1::Answer& answer : response.answers()) {
    best = std::max(best, answer.guarantee());
    all_measured &= answer.outcome() == v1::OUTCOME_MEASURED;
  }
  if (best == v1::GUARANTEE_NONE || !all_measured)
    return DescribeGuarantee(response.guarantee(), response.note());
  return absl::StrFormat(
      "The intervals are %s, at %.10g%% confidence together. `holdout check` has the terms.\n",
      ShortName(*v1::Guarantee_descriptor(), best), 100 * response.confidence());
}

// A table with one figure in each cell needs no column to say what the figures are.
bool HasOneSubject(const v1::QueryResponse& response) {
  const auto& answers = response.answers();
  return !response.by().empty() && !answers.empty() &&
         std::all_of(answers.begin(), answers.end(), [&](const v1::Answer& each) {
           return each.expression() == answers[0].expression();
         });
}

}  // namespace

std::string DescribeAnswers(const v1::QueryResponse& response) {
  double most = 0;
  bool has_both = false;
  for (const v1::Answer& answer : response.answers()) {
    if (answer.is_count()) most = std::max(most, answer.value());
    has_both |= answer.has_table_lower();
  }
  const bool is_plain = HasOneSubject(response);
  Rows rows = {{response.by().begin(), response.by().end()}};
  rows[0].insert(rows[0].end(),
                 {is_plain ? Shortened(response.answers(0).expression(), 30) : "ANSWER",
                  has_both ? "IN THE POPULATION" : "INTERVAL", "IN THIS TABLE", "NOISE", "OUTCOME",
                  "VERDICT", "CLAMPED TO", "EXPRESSION", ""});
  for (const v1::Answer& answer : response.answers()) {
    std::vector<std::string>& row =
        rows.emplace_back(answer.groups().begin(), answer.groups().end());
    row.resize(response.by_size(), answer.segment());
    const bool has_a_bar = is_plain && answer.is_count() && !answer.mostly_noise() && most > 0;
    row.insert(
        row.end(),
        {answer.mostly_noise() ? "mostly noise" : ValueCell(answer), IntervalCell(answer),
         answer.has_table_lower() ? IntervalCell(answer.table_lower(), answer.table_upper()) : "",
         NoiseCell(answer), OutcomeCell(answer), VerdictCell(answer),
         answer.clamped() ? RangeCell(answer.range()) : "", is_plain ? "" : Subject(answer),
         std::string(
             has_a_bar ? std::lround(kLongestBar * std::max(answer.value(), 0.0) / most) : 0,
             '#')});
  }
  return absl::StrCat(
      Tabulate(WithoutEmptyColumns(rows)), GuaranteeInALine(response),
      response.replayed() ? "This request id was answered before: no charge.\n" : "",
      DescribeBudget(response.budget()));
}

std::string AnswersAsCsv(const v1::QueryResponse& response) {
  std::string csv;
  for (const std::string& column : response.by()) csv += SpreadsheetCell(column) + ",";
  csv +=
      "expression,value,lower,upper,table_lower,table_upper,noise,mostly_noise,outcome,guarantee\n";
  const auto figure = [](bool present, double value) {
    return present ? absl::StrFormat("%.12g", value) : "";
  };
  for (const v1::Answer& answer : response.answers()) {
    for (int i = 0; i < response.by_size(); ++i)
      csv += SpreadsheetCell(i < answer.groups_size() ? answer.groups(i) : answer.segment()) + ",";
    const bool has_interval = answer.guarantee() != v1::GUARANTEE_NONE;
    csv +=
        absl::StrJoin({SpreadsheetCell(Subject(answer)), figure(true, answer.value()),
                       figure(has_interval, answer.lower()), figure(has_interval, answer.upper()),
                       figure(answer.has_table_lower(), answer.table_lower()),
                       figure(answer.has_table_upper(), answer.table_upper()),
                       figure(answer.noise() > 0, answer.noise()),
                       std::string(answer.mostly_noise() ? "true" : "false"),
                       ChoiceName(*v1::Outcome_descriptor(), answer.outcome()),
                       ChoiceName(*v1::Guarantee_descriptor(), answer.guarantee())},
                      ",") +
        "\n";
  }
  return csv;
}

std::string DescribeCheck(const v1::QueryResponse& response) {
  std::string text =
      absl::StrFormat("The query is valid. It would cost %s, of %d left.\n",
                      Count(response.price(), "answer"), response.budget().answers_left());
  for (const v1::NoiseForecast& each : response.forecasts()) {
    absl::StrAppend(&text, "The noise of ", Printable(Shortened(each.expression(), 60)),
                    " would be about ",
                    each.noise() < 100 ? absl::StrFormat("%.2g", each.noise())
                                       : absl::StrFormat("%.0f", each.noise()),
                    each.rows() > 0 ? absl::StrCat(" over ", Count(each.rows(), "row"),
                                                   ", and twice that over half as many")
                                    : "",
                    ".\n");
  }
  return text + DescribeGuarantee(response.guarantee(), response.note());
}

}  // namespace holdout::cli
