#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/describe.h"
#include "client/cli/describe_answers.h"
#include "client/cli/file_flags.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/status.h"
#include "server/metric/metric.h"

namespace holdout::cli {
namespace {

Parameters QueryParameters() {
  return Parameters{
             Argument("SESSION", "The session"),
             {"EXPRESSION", "", "A function of one row, in quotes. Each costs one answer",
              Parameter::kAny},
             {"--metric", "NAME", "Score the predictions in --with, such as by f1 or auc",
              Parameter::kAny},
             {"--target", "COLUMN", "For metrics: the dataset's column that is predicted"},
             {"--label", "TEXT",
              "Each class of the target, or just the positive one. Default: from your file",
              Parameter::kAny},
             {"--clip", "P", "Log loss keeps probabilities this far from 0 and 1. Default: 0.01"},
             {"--error-cap", "E",
              "For a regression's metrics: the most that a row's error counts as"},
             {"--where", "EXPRESSION", "Only the rows that meet this count"},
             {"--count", "", "Count the rows"},
             {"--by", "COLUMN[=EDGE,...]",
              "Make a table by this column's published values, or by bins. Each figure costs at "
              "most four answers, for up to 10,000 cells",
              Parameter::kAny},
             {"--segment", "VALUE",
              "A value of the first --by column, in place of the published ones", Parameter::kAny},
             {"--quantile", "Q",
              "Give this quantile in place of the mean, for ten answers. 0.5 is the median",
              Parameter::kAny},
             {"--spend", "M", "Pay M times the price, for less noise"},
             {"--range", "LOW:HIGH",
              "Clamp each row's value. Give one for all expressions, or one for each. Needed "
              "unless its form or a published range bounds it",
              Parameter::kAny},
             {"--guess", "G",
              "The mean that you expect, such as on training data. One for all, or one for each",
              Parameter::kAny},
             {"--tolerance", "T",
              "For guess-and-check: the half-width with which to confirm a guess", Parameter::kAny},
             {"--at-least", "X",
              "Exit with 5 unless the interval shows that the mean is at least this",
              Parameter::kAny},
             {"--at-most", "X",
              "Exit with 5 unless the interval shows that the mean is at most this",
              Parameter::kAny},
             {"--request-id", "ID", "A repeat with this id gets the same answers, for free"}} +
         OwnFileFlags();
}

// Passes each expression its value of a flag that is given once for all, or once for each.
absl::Status ForEach(const Invocation& call, const std::string& flag, Query& query,
                     absl::FunctionRef<absl::Status(const std::string&, Expression&)> use) {
  const std::vector<std::string> values = call.Texts(flag);
  const size_t count = query.expressions.size();
  if (values.size() > 1 && values.size() != count) {
    return absl::InvalidArgumentError(
        absl::StrFormat("%s is given %d times for %s. Give one for all, or one for each.", flag,
                        values.size(), Count(std::ssize(query.expressions), "expression")));
  }
  absl::Status status;
  for (size_t i = 0; !values.empty() && i < count; ++i) {
    status.Update(use(values[values.size() == 1 ? 0 : i], query.expressions[i]));
  }
  return status;
}

absl::StatusOr<Query> ReadQuery(const Invocation& call) {
  Query query = {.request_id = call.Text("--request-id"),
                 .where = call.Text("--where"),

                 .segments = call.Texts("--segment"),
                 .target = call.Text("--target"),
                 .labels = call.Texts("--label"),
                 .then_by = call.Texts("--by"),
                 .count = call.Has("--count")};
  if (absl::c_linear_search(query.then_by, "")) return BadValue("--by", "a column", "");
  if (!query.then_by.empty()) {
    query.by = query.then_by.front();
    query.then_by.erase(query.then_by.begin());
  }
  for (const std::string& text : call.Texts("--quantile")) {
    if (!absl::SimpleAtod(text, &query.quantiles.emplace_back()))
      return BadValue("--quantile", "a number", text);
  }
  RETURN_IF_ERROR(call.WithInteger("--spend", [&](int64_t times) { query.spend = times; }));
  for (const std::string& text : call.Texts("EXPRESSION")) query.expressions.push_back({text});
  for (const std::string& name : call.Texts("--metric"))
    query.expressions.push_back({.metric = name});
  if (query.expressions.empty() && !query.count)
    return absl::InvalidArgumentError(
        "EXPRESSION is required, unless there is a --metric or --count.");
  // An empty one is most likely a variable that is not set, and would count every row.
  if (call.Has("--where") && query.where.empty()) return BadValue("--where", "a condition", "");
  absl::Status status =
      ForEach(call, "--range", query, [](const std::string& text, Expression& each) {
        const absl::StatusOr<Expression::Range> range = ParseRange(text);
        if (range.ok()) each.range = *range;
        return range.status();
      });
  const auto numbers = [&](const std::string& flag, std::optional<double> Expression::*field) {
    status.Update(ForEach(call, flag, query, [&](const std::string& text, Expression& each) {
      return absl::SimpleAtod(text, &(each.*field).emplace()) ? absl::OkStatus()
                                                              : BadValue(flag, "a number", text);
    }));
  };
  status.Update(call.WithNumber("--clip", [&](double clip) { query.clip = clip; }));
  status.Update(call.WithNumber("--error-cap", [&](double cap) { query.error_cap = cap; }));
  numbers("--guess", &Expression::guess);
  numbers("--tolerance", &Expression::tolerance);
  numbers("--at-least", &Expression::at_least);
  numbers("--at-most", &Expression::at_most);
  if (!status.ok()) return status;
  ASSIGN_OR_RETURN(std::optional<File> with, OpenOwnFile(call));
  query.with = std::move(with);
  return query;
}

absl::Status RequireMet(const v1::QueryResponse& response) {
  for (const v1::Answer& answer : response.answers()) {
    if (answer.verdict() == v1::VERDICT_UNSPECIFIED || answer.verdict() == v1::VERDICT_MET)
      continue;
    return absl::OutOfRangeError(absl::StrCat(
        answer.metric().empty() ? "The mean of " : "The ", Shortened(answer.expression(), 60),
        answer.segment().empty() ? "" : " in " + answer.segment(),
        answer.verdict() == v1::VERDICT_MISSED ? " is not " : " may or may not be ",
        RequirementCell(answer), "."));
  }
  return absl::OkStatus();
}

absl::Status Ask(const Invocation& call) {
  const absl::StatusOr<Query> query = ReadQuery(call);
  const auto response =
      query.ok() ? call.client().Ask(call.Text("SESSION"), *query) : query.status();
  absl::Status status = call.Show(response, call.Has("--csv") ? AnswersAsCsv : DescribeAnswers);
  if (status.ok() && response->unanswered() > 0) {
    return absl::ResourceExhaustedError(
        absl::StrCat("The session's corrections ran out, which left ",
                     Count(response->unanswered(), "expression"), " unanswered and uncharged."));
  }
  if (status.ok()) return RequireMet(*response);
  if (!absl::IsInvalidArgument(status) && !RefusedBudget(status)) return status;
  absl::Status reassured(status.code(), absl::StrCat(status.message(), "\nNothing was charged."));
  status.ForEachPayload([&](absl::string_view type_url, const absl::Cord& payload) {
    reassured.SetPayload(type_url, payload);
  });
  return reassured;
}

absl::Status Check(const Invocation& call) {
  ASSIGN_OR_RETURN(const Query query, ReadQuery(call));
  return call.Show(call.client().Check(call.Text("SESSION"), query), DescribeCheck);
}

}  // namespace

Command QueryCommand() {
  return {"query", "Get means, counts, tables and quantiles, with their intervals",
          "holdout query $SESSION --count --by age=20,30,40,50,60 --by sex\n"
          "holdout query $SESSION \"(p > 0.5) == (income == '>50K')\" --with predictions.csv\n"
          "holdout query $SESSION --metric f1 --target income --with predictions.csv --where 'age "
          "> 40'\n"
          "holdout query $SESSION \"(new == y) - (old == y)\" --range -1:1 --with paired.csv "
          "--at-least 0.01",
          QueryParameters() + Parameters{{"--csv", "", "Print a row for each answer"}}, Ask};
}

Command CheckCommand() {
  return {"check", "Check a query and show its price and its noise, for free",
          "holdout check $SESSION age --range 0:100", QueryParameters(), Check};
}

}  // namespace holdout::cli
