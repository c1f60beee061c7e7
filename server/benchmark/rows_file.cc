#include "server/benchmark/rows_file.h"

#include <numeric>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "server/access/benchmark_access.h"
#include "server/access/timestamp.h"
#include "server/access/upload.h"
#include "server/base/problem.h"
#include "server/benchmark/segments.h"
#include "server/benchmark/targets.h"
#include "server/metric/figure_claim.h"
#include "server/metric/scorer.h"
#include "server/plan/plans.h"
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
    // A public column may name the segments that only sealed rows have, so that no gate overlooks
    // them.
    if (absl::c_linear_search(rules.public_columns(), name)) {
      RowOrder all(sheet.lines.size());
      std::iota(all.begin(), all.end(), 0);
      segments = SegmentsIn(sheet.cells[i], all).value_or(*std::move(segments));
    }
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

void AddForecasts(const Side& open, v1::Benchmark& benchmark, Warnings& warnings) {
  for (const std::string& metric : benchmark.rules().metrics()) {
    if (const std::optional<v1::WidthForecast> forecast = ForecastOf(benchmark, metric, open)) {
      *benchmark.add_forecasts() = *forecast;
    } else {
      warnings.push_back(absl::StrCat(metric, " is undefined on the open rows."));
    }
    if (!CanBeCertified(*FindMetric(metric)))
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

absl::StatusOr<std::unique_ptr<RowsFile>> RowsFile::Read(const Caller& owner, Pieces bytes,
                                                         const v1::FileOptions& file,
                                                         const v1::Benchmark& benchmark) {
  // No column gets a type, which would be inferred from the sealed rows too.
  ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(file, kMaxDatasetBytes));
  options.hold = owner.hold;
  options.keep_cells = options.all_numbers = true;
  auto rows = std::make_unique<RowsFile>();
  ASSIGN_OR_RETURN(rows->sheet_, ReadSheet(std::move(bytes), options));
  const bool as_before =
      options.id_column.empty() && rows->sheet_.schema.Find(benchmark.id_column());
  ASSIGN_OR_RETURN(
      rows->roles_,
      FindBenchmarkRoles(rows->sheet_, as_before ? benchmark.id_column() : options.id_column,
                         benchmark.rules()));
  if (benchmark.target_kind() == v1::TARGET_KIND_NONE) rows->roles_.targets.clear();
  rows->fingerprint_.emplace(rows->sheet_, rows->ids(), rows->roles_.id, rows->roles_.OnlyTarget());
  return rows;
}

absl::StatusOr<DrawnSplit> RowsFile::Draw(const KnownSides& known, SplitKey& key,
                                          v1::Benchmark& benchmark) const {
  const std::vector<std::string>& names = sheet_.schema.names();
  benchmark.set_id_column(names[roles_.id]);
  if (roles_.group) benchmark.mutable_rules()->set_cluster_column(names[*roles_.group]);
  for (const size_t column : roles_.others) {
    if (roles_.group || benchmark.rules().independent_rows()) break;
    RETURN_IF_ERROR(RefuseRepeatedUnits(
        sheet_, column,
        "Pass ⟦cluster_column⟧ " + Quoted(names[column]) + " to keep them together"));
  }
  return DrawSplit(sheet_, ids(), roles_.group, known, key, benchmark);
}

absl::StatusOr<Table> RowsFile::ToTable(const DrawnSplit& split, BenchmarkRecord& record) {
  v1::Benchmark& benchmark = record.description;
  benchmark.clear_columns();
  benchmark.clear_forecasts();
  const std::optional<size_t> target = roles_.OnlyTarget();
  ASSIGN_OR_RETURN(Table columns, SettleTarget(sheet_, target, split, benchmark, warnings()));
  if (target && !benchmark.rules().ordered_ids()) {
    // Free answers are not in the column `y`.
    Column targets = columns.columns[0];
    for (size_t row = 0; benchmark.target_kind() == v1::TARGET_KIND_ANSWERS && row < targets.size();
         ++row)
      targets[row] = Fingerprint(sheet_.cells[*target][row]);
    RETURN_IF_ERROR(
        CheckOrderOfIds(sheet_, ids(), split.units, targets, benchmark.rules().target_column()));
  }
  RETURN_IF_ERROR(AddSegmentColumns(sheet_, roles_.id, split.open_rows, benchmark, columns));
  if (roles_.weight)
    RETURN_IF_ERROR(AddWeights(sheet_, *roles_.weight, split.sides, benchmark, columns));
  if (roles_.group) {
    AppendColumn(kClusterColumn, split.clusters, columns);
    AppendColumn(kClusterKeyColumn, split.cluster_keys, columns);
  }
  AppendColumn(kSideColumn, split.sides, columns);
  ASSIGN_OR_RETURN(Table table, MakeTable({.name = sheet_.name,
                                           .schema = std::move(columns.schema),
                                           .columns = std::move(columns.columns),
                                           .lines = sheet_.lines,
                                           .id_column = 0,
                                           .ids = ids()}));
  table.id_column = benchmark.id_column();
  AddForecasts(SideOf(table, kPublicRow, {}), benchmark, warnings());

  // Two benchmarks with the same digest give any question the same reply.
  v1::BenchmarkRules rules = benchmark.rules();
  rules.clear_new_split();
  record.scoring_digest = Digest(absl::StrCat(record.split_seed, benchmark.edition(),
                                              rules.SerializeAsString(), PredictionsDigest(table)));
  return table;
}

}  // namespace holdout
