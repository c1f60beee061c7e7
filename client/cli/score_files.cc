#include "client/cli/score_files.h"

#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "absl/strings/strip.h"
#include "client/cli/eval_archive.h"
#include "client/cli/eval_logs.h"
#include "server/base/status.h"
#include "server/table/cells.h"
#include "server/table/other_formats.h"
#include "server/table/unpack.h"
#include "server/testset/predictions.h"
#include "server/wire/benchmark_rules.h"
#include "server/wire/csv.h"
#include "server/wire/file_options.h"
#include "server/wire/terms.h"

namespace holdout::cli {
namespace {

constexpr size_t kMaxItemBytes = size_t{1} << 30;

Pieces ContentOf(const File& file) {
  return [&file, at = int64_t{0}]() mutable {
    absl::StatusOr<std::string> piece = file.Read(at, 1 << 20);
    at += piece.ok() ? std::ssize(*piece) : 0;
    return piece;
  };
}

absl::StatusOr<std::vector<ItemRun>> RunsInTable(const WantedScores& wanted, const File& file,
                                                 ReadOptions options, Warnings& warnings) {
  options.keep_cells = options.all_numbers = true;
  options.only_cells = {wanted.scores, "epoch", wanted.by};
  if (options.id_column.empty()) options.id_column = wanted.id_column;
  const absl::StatusOr<Sheet> sheet = ReadSheet(ContentOf(file), options);
  if (!sheet.ok())
    return Invalid("%s",
                   absl::StripPrefix(sheet.status().message(), Excerpt(options.name, 100) + ": "));
  warnings = sheet->warnings;
  const auto find = [&](const std::string& name) {
    const std::optional<size_t> column = sheet->schema.Find(name);
    return column == sheet->id_column ? std::nullopt : column;
  };
  const std::optional<size_t> scores = find(wanted.scores);
  if (!scores) {
    std::set<std::string> names(sheet->schema.names().begin(), sheet->schema.names().end());
    names.erase(sheet->schema.names()[*sheet->id_column]);
    return NoSuchScores(wanted.scores, names);
  }
  const std::optional<size_t> epochs = find("epoch");
  const std::optional<size_t> segments = find(wanted.by);
  std::vector<ItemRun> runs;
  for (size_t row = 0; row < sheet->lines.size(); ++row) {
    const absl::string_view cell = sheet->cells[*scores][row];
    const std::optional<bool> truth = ParseBoolean(cell);
    const double score = truth ? static_cast<double>(*truth) : sheet->columns[*scores][row];
    if (std::isnan(score) && !cell.empty() && !sheet->schema.IsMissing(cell) &&
        !IsPlaceholder(cell)) {
      return Invalid("on line %d, %s is %s, and a score must be a number or a boolean.",
                     sheet->lines[row], Backquoted(wanted.scores), Quoted(cell));
    }
    ItemRun& run = runs.emplace_back(
        ItemRun{std::string(sheet->ids[row]), NumberCell(!std::isnan(score), score)});
    if (epochs) run.epoch.emplace(sheet->cells[*epochs][row]);
    if (segments) run.segment.emplace(sheet->cells[*segments][row]);
  }
  return runs;
}

// CANCELLED for a file of predictions.
absl::StatusOr<std::vector<ItemRun>> RunsInFile(const WantedScores& wanted, const File& file,
                                                const ReadOptions& options, Warnings& warnings) {
  LogReader log(wanted, options.id_column);
  const auto add_member = [&](const std::string& list, std::string json) {
    const auto add = [&](std::string& object, int64_t line, const std::string& /*list*/) {
      return log.Add(object, line, list);
    };
    return JsonSplitter(kMaxItemBytes, add).AddAll(std::move(json));
  };
  ASSIGN_OR_RETURN(const bool is_archive, ReadEvalArchive(file, add_member));
  if (is_archive) return log.Finish();
  ASSIGN_OR_RETURN(Pieces content, Unpack(ContentOf(file), options.max_bytes));
  TextDecoder decoder(std::move(content), options.encoding);
  std::string text;
  RETURN_IF_ERROR(decoder.Append(1 << 16, 1, text));
  if (StartsLikeJson(text)) {
    RETURN_IF_ERROR(
        JsonSplitter(kMaxItemBytes, std::bind_front(&LogReader::Add, &log), ListsOfLogs())
            .AddAll(std::move(text), &decoder));
    return log.Finish();
  }
  RETURN_IF_ERROR(RefuseOtherText(text));  // It could be a log in a packing that is not known.
  if (const size_t at = text.find("\n{\"");
      at != std::string::npos && text.substr(at + 3, 1) != "\"")
    return Invalid("it has JSON below lines that are not. Remove those.");
  if (wanted.scores.empty() && !wanted.required && !NamesALogsKeys(text.substr(0, text.find('\n'))))
    return absl::CancelledError();
  return RunsInTable(wanted, file, options, warnings);
}

std::string ToCsv(const std::vector<ItemRun>& runs, const std::string& by) {
  const bool epochs =
      std::any_of(runs.begin(), runs.end(), [](const ItemRun& run) { return run.epoch; });
  const bool segments =
      std::any_of(runs.begin(), runs.end(), [](const ItemRun& run) { return run.segment; });
  std::string csv =
      absl::StrCat("id,score", epochs ? ",epoch" : "", segments ? "," + CsvCell(by) : "", "\n");
  std::map<std::optional<std::string>, size_t> numbers;  // An epoch could be any text.
  for (const ItemRun& run : runs) {
    absl::StrAppend(&csv, run.id.empty() ? "\"\"" : CsvCell(run.id), ",", run.score);
    if (epochs)
      absl::StrAppend(&csv, ",", numbers.try_emplace(run.epoch, numbers.size()).first->second);
    absl::StrAppend(&csv, segments ? "," + CsvCell(run.segment.value_or("")) : "", "\n");
  }
  return csv;
}

}  // namespace

absl::Status KeepOnlyScores(const WantedScores& wanted, File& file, v1::EvaluateRequest& request,
                            std::vector<std::string>& warnings) {
  const std::string name = file.options.name();
  if (wanted.scores.empty() && !wanted.filter.empty())
    return Invalid("--filter applies only to --scores.");
  ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(file.options, INT64_MAX));
  options.publishes_names = false;
  const absl::StatusOr<std::vector<ItemRun>> runs = RunsInFile(wanted, file, options, warnings);
  if (absl::IsCancelled(runs.status())) return absl::OkStatus();
  if (!runs.ok()) return Invalid("%s: %s", name, Worded(runs.status().message()));
  for (std::string& warning : warnings) warning = Worded(warning);
  file = File::FromBytes(name, ToCsv(*runs, wanted.by));
  file.options.set_id_column("id");
  file.options.set_separator(",");
  file.options.set_decimal(".");
  file.options.set_header_line(1);
  request.set_scores("score");
  return absl::OkStatus();
}

absl::StatusOr<v1::Score> MeanOfScores(const File& file, const v1::EvaluateRequest& request,
                                       const v1::BenchmarkRules& rules) {
  ASSIGN_OR_RETURN(const ReadOptions options, ToReadOptions(file.options, INT64_MAX));
  ASSIGN_OR_RETURN(Sheet sheet, ReadPredictionSheet(ContentOf(file), options));
  std::set<absl::string_view, decltype(&IdBefore)> distinct(IdBefore);
  for (size_t row = 0; row < sheet.ids.size(); ++row) distinct.insert(sheet.ids[row]);
  TextColumn ids;
  for (const absl::string_view id : distinct) ids.Add(id);
  ASSIGN_OR_RETURN(const Table items, ReadItemScores(ScoreRulesOf(request, rules),
                                                     holdout::Ids(std::move(ids)), sheet));
  v1::Score mean;
  mean.set_guarantee(v1::GUARANTEE_NONE);
  mean.set_open_rows(items.rows);
  mean.set_value(std::reduce(items.columns[0].begin(), items.columns[0].end()) /
                 static_cast<double>(items.rows));
  return mean;
}

}  // namespace holdout::cli
