
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/describe.h"
#include "client/cli/file_flags.h"
#include "client/cli/terminal.h"

namespace holdout::cli {
namespace {

Parameters OwnFileFlags() {
  return FileFlags("Your file's column of ids. Default: as in the dataset");
}

Parameters QueryParameters() {
  return Parameters{
             Argument("SESSION", "The session"),
             {"EXPRESSION", "", "A function of one row, in quotes. Each costs one answer",
              Parameter::kOneOrMore},
             {"--range", "LOW:HIGH",
              "Clamp each row's value. Give one for all expressions, or one for each. Default: 0:1",
              Parameter::kAny},
             {"--request-id", "ID", "A repeat with this id gets the same answers, for free"},
             {"--with", "FILE", "Your own columns, such as predictions, joined on id"}} +
         OwnFileFlags();
}

absl::StatusOr<Query> ReadQuery(const Invocation& call) {
  const std::vector<std::string> texts = call.Texts("EXPRESSION");
  const std::vector<std::string> ranges = call.Texts("--range");
  if (ranges.size() > 1 && ranges.size() != texts.size()) {
    return absl::InvalidArgumentError(
        absl::StrFormat("--range is given %d times for %s. Give one for all, or one for each.",
                        ranges.size(), Count(std::ssize(texts), "expression")));
  }
  Query query = {.request_id = call.Text("--request-id")};
  for (size_t i = 0; i < texts.size(); ++i) {
    query.expressions.push_back({texts[i]});
    if (ranges.empty()) continue;
    const absl::StatusOr<Expression::Ends> range = ParseRange(ranges[ranges.size() == 1 ? 0 : i]);
    if (!range.ok()) return range.status();
    query.expressions.back().range = *range;
  }
  if (call.Has("--with")) {
    absl::StatusOr<File> file = OpenFile(call, call.Text("--with"));
    if (!file.ok()) return file.status();
    query.with = *std::move(file);
    return query;
  }
  for (const Parameter& flag : OwnFileFlags()) {
    if (call.Has(flag.name)) {
      return absl::InvalidArgumentError(flag.name +
                                        " says how to read a file, so it needs --with.");
    }
  }
  return query;
}

std::string DescribeAnswers(const v1::QueryResponse& response) {
  Rows rows = {{"ANSWER", "NOISE", "EXPRESSION"}};
  for (const v1::Answer& answer : response.answers()) {
    rows.push_back({ValueCell(answer), NoiseCell(answer), answer.expression()});
  }
  return absl::StrCat(
      Tabulate(rows),
      response.replayed() ? "This request id was answered before: no charge.\n" : "",
      DescribeBudget(response.budget()));
}

absl::Status Ask(const Invocation& call) {
  const absl::StatusOr<Query> query = ReadQuery(call);
  absl::Status status =
      query.ok() ? call.Show(call.client().Ask(call.Text("SESSION"), *query), DescribeAnswers)
                 : query.status();
  if (!absl::IsInvalidArgument(status) && !absl::IsResourceExhausted(status)) return status;
  absl::Status reassured(status.code(), absl::StrCat(status.message(), "\nNothing was charged."));
  status.ForEachPayload([&](absl::string_view type_url, const absl::Cord& payload) {
    reassured.SetPayload(type_url, payload);
  });
  return reassured;
}

absl::Status Check(const Invocation& call) {
  const absl::StatusOr<Query> query = ReadQuery(call);
  if (!query.ok()) return query.status();
  return call.Show(
      call.client().Check(call.Text("SESSION"), *query), [](const v1::QueryResponse& response) {
        return absl::StrFormat("The query is valid. It would cost %s, of %d left.\n",
                               Count(response.price(), "answer"), response.budget().answers_left());
      });
}

}  // namespace

Command QueryCommand() {
  return {"query", "Get the noisy mean of each expression over the rows",
          "holdout query $SESSION \"(p > 0.5) == (income == '>50K')\" --with predictions.csv",
          QueryParameters(), Ask};
}

Command CheckCommand() {
  return {"check", "Check a query and show its price, for free",
          "holdout check $SESSION age --range 0:100", QueryParameters(), Check};
}

}  // namespace holdout::cli
