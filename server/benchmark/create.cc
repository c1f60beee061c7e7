#include "server/benchmark/create.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/names.h"
#include "server/access/timestamp.h"
#include "server/access/upload.h"
#include "server/base/problem.h"
#include "server/benchmark/clusters.h"
#include "server/benchmark/fingerprint.h"
#include "server/benchmark/segments.h"
#include "server/benchmark/targets.h"
#include "server/benchmark/views.h"
#include "server/metric/figure_claim.h"
#include "server/metric/scorer.h"
#include "server/store/drafts.h"
#include "server/store/tables.h"
#include "server/testset/roles.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {
namespace {

absl::StatusOr<size_t> RequireColumn(const Sheet& sheet, absl::string_view term,
                                     const std::string& name) {
  if (const std::optional<size_t> column = sheet.schema.Find(name)) return *column;
  return Invalid("%s: it has no column %s for %s.%s", sheet.name, Backquoted(name), Marked(term),
                 DidYouMean(name, sheet.schema.names()));
}

void AppendColumn(const std::string& name, Column values, Table& table) {
  table.schema.Add(name, ColumnType::kNumber);
  table.columns.push_back(std::move(values));
}

// Keeps the columns that scores can be broken down by, as far as their names fit in a reply.
absl::Status AddSegmentColumns(const Sheet& sheet, size_t id, const RowOrder& open_rows,
                               v1::Benchmark& benchmark, Table& table) {
  v1::BenchmarkRules& rules = *benchmark.mutable_rules();
  for (std::string& name : *rules.mutable_public_columns()) {
    ASSIGN_OR_RETURN(const size_t column, RequireColumn(sheet, "public_columns", name));
    name = sheet.schema.names()[column];
    if (name == rules.target_column())
      return WrongSetting("public_columns", "cannot be the target");
  }
  size_t bytes = 0;
  for (size_t i = 0; i < sheet.schema.size() && bytes < 200'000; ++i) {
    const std::string& name = sheet.schema.names()[i];
    const bool is_answer =
        name == rules.target_column() && benchmark.target_kind() != v1::TARGET_KIND_CLASSES;
    if (i == id || is_answer) continue;
    std::optional<SegmentedColumn> segments = SegmentsIn(sheet.cells[i], open_rows);
    if (!segments || (segments->names.size() == open_rows.size() && open_rows.size() > 1)) continue;
    AppendColumn(SegmentColumnName(benchmark.columns_size()), std::move(segments->numbers), table);
    v1::SegmentColumn& column = *benchmark.add_columns();
    column.set_name(name);
    column.mutable_segments()->Assign(segments->names.begin(), segments->names.end());
    bytes += column.ByteSizeLong();
  }
  return absl::OkStatus();
}

struct NewBenchmark {
  Table table;
  RowFingerprint fingerprint;
};

absl::StatusOr<NewBenchmark> ReadBenchmarkFile(Sheet sheet, const std::string& id_name,
                                               RandomSource& random, v1::Benchmark& benchmark,
                                               Warnings& warnings) {
  v1::BenchmarkRules& rules = *benchmark.mutable_rules();
  ASSIGN_OR_RETURN(const size_t id, FindIdColumn(sheet, id_name));
  benchmark.set_id_column(sheet.schema.names()[id]);
  TextColumn ids = std::move(sheet.id_column == id ? sheet.ids : sheet.cells[id]);
  std::optional<size_t> cluster;
  if (!rules.cluster_column().empty()) {
    ASSIGN_OR_RETURN(cluster, RequireColumn(sheet, "cluster_column", rules.cluster_column()));
    if (cluster == id) return WrongSetting("cluster_column", "cannot be the column of ids");
    rules.set_cluster_column(sheet.schema.names()[*cluster]);
  }
  std::vector<size_t> others;
  for (size_t i = 0; i < sheet.schema.size(); ++i) {
    if (i != id && i != cluster) others.push_back(i);
  }
  ASSIGN_OR_RETURN(const std::optional<size_t> target, FindTarget(sheet, others, rules));
  ASSIGN_OR_RETURN(DrawnSplit split, DrawSplit(sheet, cluster, random, benchmark));
  ASSIGN_OR_RETURN(Table columns, ReadTargets(sheet, target, split.open_rows, benchmark, warnings));
  RETURN_IF_ERROR(AddSegmentColumns(sheet, id, split.open_rows, benchmark, columns));
  for (const size_t column : cluster ? std::vector<size_t>() : others) {
    if (column != target) WarnIfClustered(sheet, column, split.open_rows, warnings);
  }
  if (cluster) AppendColumn(kClusterColumn, std::move(split.clusters), columns);
  AppendColumn(kSideColumn, std::move(split.sides), columns);

  RowFingerprint fingerprint(sheet, ids, id, target);
  ASSIGN_OR_RETURN(Table table, MakeTable({.name = sheet.name,
                                           .schema = std::move(columns.schema),
                                           .columns = std::move(columns.columns),
                                           .lines = std::move(sheet.lines),
                                           .id_column = 0,
                                           .ids = std::move(ids)}));
  table.id_column = benchmark.id_column();
  return NewBenchmark{std::move(table), std::move(fingerprint)};
}

void AddForecasts(const Side& open, v1::Benchmark& benchmark, Warnings& warnings) {
  for (const std::string& metric : benchmark.rules().metrics()) {
    if (const std::optional<v1::WidthForecast> forecast = ForecastOf(benchmark, metric, open)) {
      *benchmark.add_forecasts() = *forecast;
    } else {
      warnings.push_back(absl::StrCat(metric, " is undefined on the open rows."));
    }
    if (const Metric* found = FindMetric(metric); found != nullptr && !HasParts(*found))
      warnings.push_back(
          absl::StrCat(metric, " cannot be certified, and gets only its open score."));
  }
  const Split split = SplitOf(benchmark);
  const int64_t units = split.open_units + split.sealed_units;
  if (units >= 300) return;
  const bool forecast = !benchmark.forecasts().empty() && benchmark.forecasts(0).has_first();
  warnings.push_back(absl::StrCat(
      Count(units, split.largest_cluster > 0 ? "cluster" : "row"), " are too few to show much.",
      forecast ? absl::StrFormat(" Expect a certified %s to have a half-width of %.2g.",
                                 benchmark.forecasts(0).metric(), benchmark.forecasts(0).first())
               : ""));
}

}  // namespace

absl::StatusOr<v1::CreateBenchmarkResponse> CreateBenchmark(
    const Context& context, const v1::CreateBenchmarkRequest& request, Pieces bytes) {
  const std::string& name = request.name();
  BenchmarkRecord record;
  v1::Benchmark& benchmark = record.description;
  RETURN_IF_ERROR(CheckName("a benchmark", name));
  RETURN_IF_ERROR(
      context.store.Read([&](Transaction& each) { return RequireFreeName(each, name); }));
  ASSIGN_OR_RETURN(*benchmark.mutable_rules(), CheckBenchmarkRules(request.rules()));
  benchmark.set_name(name);
  *benchmark.mutable_create_time() = ToTimestamp(context.now());

  // No column gets a type, which would be inferred from the sealed rows too.
  ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(request.file(), kMaxDatasetBytes));
  options.keep_cells = options.all_numbers = true;
  ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(std::move(bytes), options));
  Warnings warnings = std::move(sheet.warnings);
  ASSIGN_OR_RETURN(NewBenchmark read, ReadBenchmarkFile(std::move(sheet), options.id_column,
                                                        context.random, benchmark, warnings));
  AddForecasts(SideOf(read.table, kPublicRow, {}, nullptr), benchmark, warnings);

  DatasetRecord dataset = {.description = DescribeTable(read.table)};
  dataset.description.set_name(name);
  Draft draft(context.store, dataset);
  RETURN_IF_ERROR(draft.AddTable(read.table));
  v1::CreateBenchmarkResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(RequireFreeName(transaction, name));
    ASSIGN_OR_RETURN(const auto earlier, AllFingerprints(transaction));
    read.fingerprint.WarnOfRepeats(earlier, warnings);
    ASSIGN_OR_RETURN(record.id, draft.Publish(transaction));
    RETURN_IF_ERROR(SaveBenchmark(transaction, record));
    RETURN_IF_ERROR(SaveFingerprint(transaction, record.id, read.fingerprint.Encoded()));
    RETURN_IF_ERROR(SaveBenchmarkGrant(transaction, record.id, 0, {}));
    ASSIGN_OR_RETURN(*response.mutable_benchmark(), ViewOf(transaction, record));
    return AppendToLedger(transaction, NewEntry(context, v1::EVENT_BENCHMARK_CREATED, name, ""));
  }));
  context.tables.Put(record.id, SecretTable(std::move(read.table)));
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

}  // namespace holdout
