// Made-up rows for practice. They are made here, from what the server publishes, so they can tell
// nothing of the real ones.

#include <cmath>
#include <iostream>
#include <random>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/invocation.h"
#include "client/cli/values.h"
#include "holdout/v1/competition_service.pb.h"
#include "server/base/status.h"
#include "server/wire/csv.h"

namespace holdout::cli {
namespace {

using Cells = std::vector<std::string>;

// For each column, the values that --value gives it. A name may itself hold a '='.
absl::StatusOr<std::vector<Cells>> ReadChoices(const Invocation& call, const v1::Dataset& dataset) {
  std::vector<Cells> choices(dataset.columns_size());
  for (const std::string& value : call.Texts("--value")) {
    int found = -1;
    size_t length = 0;
    for (int i = 0; i < dataset.columns_size(); ++i) {
      const std::string& name = dataset.columns(i).name();
      if (name.size() >= length && name != dataset.id_column() &&
          absl::StartsWith(value, name + "=")) {
        found = i;
        length = name.size() + 1;
      }
    }
    if (found < 0)
      return BadValue("--value",
                      "COLUMN=VALUE, for a column that the dataset has, other than its ids", value);
    if (double number = 0; dataset.columns(found).type() == v1::COLUMN_TYPE_NUMBER &&
                           !absl::SimpleAtod(value.substr(length), &number)) {
      return BadValue("--value", "one number at a time for this column", value);
    }
    choices[found].push_back(CsvCell(value.substr(length)));
  }
  return choices;
}

// The engine's output is standard, unlike a distribution's, so a seed gives one file everywhere.
std::string MadeUpCell(const v1::Column& column, const Cells& choices, std::mt19937_64& engine) {
  const v1::ColumnType type = column.type();
  const uint64_t bits = engine();
  if (!choices.empty()) return choices[bits % choices.size()];
  if (!column.values().empty())
    return CsvCell(column.values(static_cast<int>(bits % column.values_size())));
  if (column.has_range()) {
    const double low = column.range().low();
    const double high = column.range().high();
    const double value = std::lerp(low, high, static_cast<double>(bits % 10'001) / 10'000);
    const bool is_whole = high - low >= 2 && std::floor(low) == low && std::floor(high) == high;
    return absl::StrFormat("%.15g", is_whole ? std::round(value) : value);
  }
  if (type == v1::COLUMN_TYPE_BOOLEAN) return bits % 2 == 0 ? "false" : "true";
  if (type == v1::COLUMN_TYPE_NUMBER) return absl::StrFormat("0.%04d", bits % 10'000);
  return absl::StrCat("mock-", 1 + bits % 3);
}

absl::Status Mock(const Invocation& call) {
  ASSIGN_OR_RETURN(const v1::Dataset dataset, call.client().GetDataset(call.Text("NAME")));
  int64_t rows = dataset.rows();
  int64_t seed = 1;
  const absl::StatusOr<std::vector<Cells>> choices = ReadChoices(call, dataset);
  absl::Status status = choices.status();
  status.Update(call.WithInteger("--rows", [&](int64_t count) { rows = count; }));
  status.Update(call.WithInteger("--seed", [&](int64_t number) { seed = number; }));
  if (!status.ok()) return status;
  if (rows < 1 || rows > dataset.rows()) {
    return BadValue("--rows", absl::StrCat("a count from 1 to ", dataset.rows()),
                    call.Text("--rows"));
  }
  const std::string& id_column = dataset.id_column();
  ASSIGN_OR_RETURN(const Cells ids,
                   id_column.empty() ? Cells() : call.client().ListIds(dataset.name()));

  Cells cells;
  for (const v1::Column& column : dataset.columns()) cells.push_back(CsvCell(column.name()));
  v1::GetSampleSubmissionResponse file;
  std::string& csv = *file.mutable_csv() = absl::StrJoin(cells, ",") + "\n";
  std::mt19937_64 engine(seed);
  for (int64_t row = 0; row < rows; ++row) {
    for (int i = 0; i < dataset.columns_size(); ++i) {
      const v1::Column& column = dataset.columns(i);
      cells[i] = column.name() == id_column ? CsvCell((ids)[row])
                                            : MadeUpCell(column, (*choices)[i], engine);
    }
    absl::StrAppend(&csv, absl::StrJoin(cells, ","), "\n");
  }
  call.Print(file, csv);
  std::cerr << "These rows are made up. A number with no published range is a fraction, so a 0/1 "
               "label needs --value y=0 "
               "--value y=1.\n"
               "To practise on them, start a holdoutd of your own and run:\n"
               "  holdout dataset add practice FILE --answers 1e6 --epsilon 1e6 --accountant tight"
            << (id_column.empty() ? "\n" : " --id COLUMN\n");
  return absl::OkStatus();
}

}  // namespace

Command MockCommand() {
  return {"mock",
          "Print made-up rows with a dataset's columns and ids as CSV, to debug on for free",
          "holdout dataset mock adult --value 'income=>50K' --value 'income=<=50K' > mock.csv",
          {Argument("NAME", "The dataset"),
           {"--value", "COLUMN=VALUE",
            "One of the values to draw a column from. Default: what is published", Parameter::kAny},
           {"--rows", "N", "How many rows to make. Default: as many as the dataset has"},
           {"--seed", "N", "The same seed gives the same rows. Default: 1"}},
          Mock};
}

}  // namespace holdout::cli
