#include "server/guard/open_rows.h"

#include <stdexcept>

#include "server/metric/scorer.h"

namespace holdout {
namespace {

// No file gives a column this name, so no dataset or solution can pass for a benchmark.
void RequireABenchmark(const SecretTable& table) {
  if (table.schema.names().back() != kSideColumn) throw std::logic_error("It is no benchmark.");
}

Side SideWithUsage(const BenchmarkRows& rows, double usage) {
  RequireABenchmark(*rows.benchmark);
  const Table& cells = Reveal(rows.benchmark->cells);
  std::vector<const Table*> models;
  models.reserve(rows.models.size());
  for (const Secret<Table>* model : rows.models) models.push_back(&Reveal(*model));
  return SideOf(cells, usage, models,
                {rows.by ? &cells.columns[*rows.by] : rows.own_segments, rows.segments});
}

}  // namespace

RowOrder OpenRowsOf(const SecretTable& benchmark) {
  RequireABenchmark(benchmark);
  return RowsWithUsage(Reveal(benchmark.cells), kPublicRow);
}

Side OpenSideOf(const BenchmarkRows& rows) { return SideWithUsage(rows, kPublicRow); }
Side SealedSideOf(const BenchmarkRows& rows) { return SideWithUsage(rows, kPrivateRow); }

Secret<Table> GradeSecretly(const SecretTable& benchmark, const std::vector<FreeAnswer>& answers,
                            Tolerance tolerance) {
  return Secret(GradeAnswers(Reveal(benchmark.cells), answers, tolerance));
}

Table SplitAloneOf(const SecretTable& benchmark) {
  RequireABenchmark(benchmark);
  Table split = {.rows = benchmark.rows};
  split.id_column = benchmark.id_column;
  split.ids = benchmark.ids;
  for (size_t column = 0; column < benchmark.schema.size(); ++column) {
    const std::string& name = benchmark.schema.names()[column];
    if (name != kClusterKeyColumn && name != kSideColumn) continue;
    split.schema.Add(name, ColumnType::kNumber);
    split.columns.push_back(Reveal(benchmark.cells).columns[column]);
  }
  return split;
}

Secret<Table> OnOtherRows(const Secret<Table>& model, const RowOrder& places) {
  Table moved = {.schema = Reveal(model).schema, .rows = std::ssize(places)};
  for (const Column& column : Reveal(model).columns) {
    Column& cells = moved.columns.emplace_back(places.size());
    for (size_t row = 0; row < places.size(); ++row)
      cells[row] = places[row] == Ids::kNoRow ? 0 : column[places[row]];
  }
  return Secret(std::move(moved));
}

bool AgreeOn(const RowOrder& rows, const Secret<Table>& first, const Secret<Table>& second) {
  const auto part = [&](const Table& model) {
    return SelectRows(model, model.columns.size(), rows).columns;
  };
  return rows.empty() || part(Reveal(first)) == part(Reveal(second));
}

Secret<Table> Completed(const Secret<Table>& model, const RowOrder& rows,
                        const Secret<Table>& rest) {
  Table whole = Reveal(model);
  for (size_t column = 0; column < whole.columns.size(); ++column) {
    for (const size_t row : rows) whole.columns[column][row] = Reveal(rest).columns.at(column)[row];
  }
  return Secret(std::move(whole));
}

}  // namespace holdout
