#include "server/benchmark/create.h"

#include <numeric>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "server/access/benchmark_access.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/names.h"
#include "server/access/timestamp.h"
#include "server/access/upload.h"
#include "server/base/problem.h"
#include "server/benchmark/clusters.h"
#include "server/benchmark/same_rows.h"
#include "server/benchmark/segments.h"
#include "server/benchmark/targets.h"
#include "server/benchmark/views.h"
#include "server/metric/figure_claim.h"
#include "server/metric/scorer.h"
#include "server/plan/plans.h"
#include "server/store/drafts.h"
#include "server/store/tables.h"
#include "server/system/crypto.h"
#include "server/table/text.h"
#include "server/testset/independence.h"
#include "server/testset/predictions.h"
#include "server/testset/roles.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {
namespace {

void AppendColumn(const std::string& name, Column values, Table& table) {
  table.schema.Add(name, ColumnType::kNumber);
  table.columns.push_back(std::move(values));
}

// Keeps the columns that scores can be broken down by, as far as their names fit in a reply.
absl::Status AddSegmentColumns(const Sheet& sheet, size_t id, const RowOrder& open_rows,
                               v1::Benchmark& benchmark, Table& table) {
  v1::BenchmarkRules& rules = *benchmark.mutable_rules();
  for (std::string& name : *rules.mutable_public_columns()) {
    ASSIGN_OR_RETURN(const size_t column, RequireColumn(sheet, "⟦public_columns⟧", name));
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

// The largest becomes 1.
absl::Status AddWeights(const Sheet& sheet, size_t column, const Column& sides,
                        v1::Benchmark& benchmark, Table& table) {
  std::vector<std::string> problems;
  Column weights = NumberColumn(sheet, column, {0, 1e60}, problems);
  if (!problems.empty()) return Invalid("%s: %s.", sheet.name, problems[0]);
  const double largest = std::max(*absl::c_max_element(weights), 1e-300);
  std::array<double, 2> sums = {};
  for (size_t row = 0; row < weights.size(); ++row)
    sums[sides[row] == kPublicRow ? 0 : 1] += weights[row] /= largest;
  if (!(sums[0] > 0 && sums[1] > 0))
    return Invalid("%s: too few rows have a weight above 0 for some to be open and some sealed.",
                   sheet.name);
  benchmark.set_sealed_weight(sums[1]);
  benchmark.mutable_rules()->set_weight_column(sheet.schema.names()[column]);
  AppendColumn(kWeightColumn, std::move(weights), table);
  return absl::OkStatus();
}

// A cluster's rows may well be neighbours, so its first stands for them all.
absl::Status CheckOrderOfIds(const Sheet& sheet, const TextColumn& ids, const RowOrder& units,
                             const Column& targets, const std::string& target) {
  RowOrder order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  const auto before = [&](size_t a, size_t b) { return IdBefore(ids[a], ids[b]); };
  if (!absl::c_is_sorted(order, before)) absl::c_sort(order, before);
  std::vector<bool> seen(ids.size());
  Column firsts;
  for (const size_t row : order) {
    if (!seen[units[row]]) firsts.push_back(targets[row]);
    seen[units[row]] = true;
  }
  return RefuseTellingIds(sheet.name, target, std::move(firsts));
}

// The benchmark's columns, in the order of the file. The last is kSideColumn.
absl::StatusOr<Table> ReadColumns(const Sheet& sheet, const TextColumn& ids, const Roles& roles,
                                  Lineage& lineage, v1::Benchmark& benchmark, Warnings& warnings) {
  v1::BenchmarkRules& rules = *benchmark.mutable_rules();
  benchmark.set_id_column(sheet.schema.names()[roles.id]);
  if (roles.group) rules.set_cluster_column(sheet.schema.names()[*roles.group]);
  for (const size_t column :
       roles.group || rules.independent_rows() ? std::vector<size_t>() : roles.others) {
    RETURN_IF_ERROR(RefuseRepeatedUnits(sheet, column,
                                        "Pass ⟦cluster_column⟧ " +
                                            Quoted(sheet.schema.names()[column]) +
                                            " to keep them together"));
  }
  ASSIGN_OR_RETURN(DrawnSplit split,
                   DrawSplit(sheet, ids, roles.group, lineage.history.key, benchmark));
  RETURN_IF_ERROR(RequireTheSameSides(lineage, split.sides));
  ASSIGN_OR_RETURN(Table columns,
                   SettleTarget(sheet, roles.OnlyTarget(), split, benchmark, warnings));
  if (roles.OnlyTarget() && !rules.ordered_ids()) {
    // Free answers are not in the column `y`.
    Column targets = columns.columns[0];
    for (size_t row = 0; benchmark.target_kind() == v1::TARGET_KIND_ANSWERS && row < targets.size();
         ++row)
      targets[row] = Fingerprint(sheet.cells[roles.targets[0]][row]);
    RETURN_IF_ERROR(CheckOrderOfIds(sheet, ids, split.units, targets, rules.target_column()));
  }
  RETURN_IF_ERROR(AddSegmentColumns(sheet, roles.id, split.open_rows, benchmark, columns));
  if (roles.weight)
    RETURN_IF_ERROR(AddWeights(sheet, *roles.weight, split.sides, benchmark, columns));
  if (roles.group) AppendColumn(kClusterColumn, std::move(split.clusters), columns);
  AppendColumn(kSideColumn, std::move(split.sides), columns);
  return columns;
}

// Two benchmarks with the same one give any question the same reply.
std::string ScoringDigest(const BenchmarkRecord& record, const Table& table) {
  v1::BenchmarkRules rules = record.description.rules();
  rules.clear_new_split();
  return Digest(record.split_seed + rules.SerializeAsString() + PredictionsDigest(table));
}

void AddForecasts(const Side& open, v1::Benchmark& benchmark, Warnings& warnings) {
  for (const std::string& metric : benchmark.rules().metrics()) {
    if (const std::optional<v1::WidthForecast> forecast = ForecastOf(benchmark, metric, open)) {
      *benchmark.add_forecasts() = *forecast;
    } else {
      warnings.push_back(absl::StrCat(metric, " is undefined on the open rows."));
    }
    if (!HasParts(*FindMetric(metric)))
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
  ASSIGN_OR_RETURN(const Roles roles,
                   FindBenchmarkRoles(sheet, options.id_column, benchmark.rules()));
  const TextColumn& ids = sheet.id_column == roles.id ? sheet.ids : sheet.cells[roles.id];
  const RowFingerprint rows(sheet, ids, roles.id, roles.OnlyTarget());
  ASSIGN_OR_RETURN(const auto earlier, FindEarlierRows(context, rows, name));
  ASSIGN_OR_RETURN(Lineage lineage, LineageOf(name, earlier, request.rules(), context.random,
                                              *benchmark.mutable_rules()));
  if (!lineage.benchmarks.empty()) benchmark.set_continues(lineage.benchmarks[0].name);
  ASSIGN_OR_RETURN(Table columns, ReadColumns(sheet, ids, roles, lineage, benchmark, warnings));
  const std::string fingerprint = rows.Encoded(lineage.history, columns.columns.back());
  ASSIGN_OR_RETURN(Table table, MakeTable({.name = sheet.name,
                                           .schema = std::move(columns.schema),
                                           .columns = std::move(columns.columns),
                                           .lines = sheet.lines,
                                           .id_column = 0,
                                           .ids = ids}));
  table.id_column = benchmark.id_column();
  AddForecasts(SideOf(table, kPublicRow, {}, nullptr), benchmark, warnings);
  record.split_seed = lineage.history.key.seed;
  record.scoring_digest = ScoringDigest(record, table);

  DatasetRecord dataset = {.description = DescribeTable(table)};
  dataset.description.set_name(name);
  Draft draft(context.store, dataset);
  RETURN_IF_ERROR(draft.AddTable(table));
  v1::CreateBenchmarkResponse response;
  const auto publish = [&](Transaction& transaction) {
    RETURN_IF_ERROR(RequireFreeName(transaction, name));
    ASSIGN_OR_RETURN(const auto by_now, FindEarlierRows(context, transaction, rows, name));
    RETURN_IF_ERROR(RequireNoNewcomer(lineage, by_now));
    ASSIGN_OR_RETURN(record.id, draft.Publish(transaction));
    record.purse_id = lineage.purse_id != 0 ? lineage.purse_id : record.id;
    RETURN_IF_ERROR(SaveBenchmark(transaction, record));
    RETURN_IF_ERROR(SaveFingerprint(transaction, record.id, fingerprint));
    RETURN_IF_ERROR(context.remembered->SaveFingerprint(name, fingerprint));
    RETURN_IF_ERROR(SaveBenchmarkGrant(transaction, record.id, 0, {}));
    v1::LedgerEntry entry = NewEntry(context, v1::EVENT_BENCHMARK_CREATED, name, "");
    ASSIGN_OR_RETURN(const std::optional<State> carried, LaterPurse(context, transaction, record));
    if (carried) {
      entry.set_carried_purse(carried->bytes);
      RETURN_IF_ERROR(SavePurse(transaction, record.purse_id, *carried));
    }
    ASSIGN_OR_RETURN(*response.mutable_benchmark(), ViewOf(transaction, record));
    return AppendToLedger(transaction, entry);
  };
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    return context.remembered->Within([&] { return publish(transaction); });
  }));
  context.tables.Put(record.id, SecretTable(std::move(table)));
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

}  // namespace holdout
