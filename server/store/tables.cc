#include "server/store/tables.h"

#include <bit>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "server/store/datasets.h"
#include "server/store/format.h"

namespace holdout {
namespace {

static_assert(std::endian::native == std::endian::little, "stored columns are little-endian");

// Runs a step in some transaction.
using Within = absl::FunctionRef<absl::Status(absl::FunctionRef<absl::Status(Transaction&)>)>;

// Visits each of a column's parts in turn, so that only one is held beside the result.
absl::Status LoadParts(Within within, int64_t dataset_id, int64_t index,
                       absl::FunctionRef<void(absl::string_view)> visit) {
  for (int64_t part = 0;; ++part) {
    std::string bytes;
    RETURN_IF_ERROR(within([&](Transaction& transaction) {
      ASSIGN_OR_RETURN(std::optional<std::string> found,
                       LoadPart(transaction, dataset_id, index, part));
      if (found) bytes = *std::move(found);
      return absl::OkStatus();
    }));
    visit(bytes);
    if (bytes.size() < kPartBytes) return absl::OkStatus();
  }
}

template <typename Cell = double>
absl::StatusOr<LongVector<Cell>> ReadColumn(Within within, int64_t dataset_id, int64_t index,
                                            size_t cells) {
  LongVector<Cell> column(cells);
  const size_t size = cells * sizeof(Cell);
  size_t loaded = 0;
  RETURN_IF_ERROR(LoadParts(within, dataset_id, index, [&](absl::string_view part) {
    if (loaded + part.size() <= size)
      part.copy(reinterpret_cast<char*>(column.data()) + loaded, part.size());
    loaded += part.size();
  }));
  if (loaded != size) return DamagedStore("column");
  return column;
}

// Empty if the column is.
absl::StatusOr<TextColumn> ReadTexts(Within within, int64_t dataset_id, int64_t index) {
  std::string bytes;
  RETURN_IF_ERROR(LoadParts(within, dataset_id, index,
                            [&](absl::string_view part) { absl::StrAppend(&bytes, part); }));
  TextColumn texts;
  if (bytes.empty()) return texts;
  for (const absl::string_view text : absl::StrSplit(bytes, kTextSeparator)) texts.Add(text);
  return texts;
}

absl::StatusOr<SecretTable> LoadRows(Within within, int64_t dataset_id, int64_t file,
                                     const v1::Dataset& description) {
  Table table = {.schema = Schema({description.missing().begin(), description.missing().end()}),
                 .rows = description.rows(),
                 .id_column = description.id_column()};
  int64_t index = ColumnIndex(file, 0);
  for (const v1::Column& column : description.columns()) {
    const std::optional<ColumnType> type = FromProto(column.type());
    if (!type || !v1::ColumnWidth_IsValid(column.width())) return DamagedStore("column");
    table.schema.Add(column.name(), *type);
    table.schema.Publish(table.columns.size(),
                         {column.may_be_missing(), IsOfBits(static_cast<Width>(column.width()))});
    Column& wide = table.columns.emplace_back();
    NarrowColumn& narrow = table.narrow.emplace_back();
    if (column.width() <= v1::COLUMN_WIDTH_FLOAT64) {
      ASSIGN_OR_RETURN(wide, ReadColumn(within, dataset_id, index++, table.rows));
    } else {
      narrow.width = static_cast<Width>(column.width());
      ASSIGN_OR_RETURN(narrow.bytes, ReadColumn<uint8_t>(within, dataset_id, index++,
                                                         BytesOf(narrow.width, table.rows)));
    }
  }
  if (!table.id_column.empty()) {
    ASSIGN_OR_RETURN(TextColumn ids, ReadTexts(within, dataset_id, ColumnIndex(file, kIdsColumn)));
    if (std::ssize(ids) != table.rows) return DamagedStore("list of ids");
    table.ids.emplace(std::move(ids));
  }
  ASSIGN_OR_RETURN(table.texts, ReadTexts(within, dataset_id, ColumnIndex(file, kTextsColumn)));
  return SecretTable(std::move(table), file);
}

}  // namespace

v1::Dataset DescribeTable(const Table& table) {
  v1::Dataset description;
  description.set_rows(table.rows);
  description.set_id_column(table.id_column);
  for (size_t i = 0; i < table.schema.size(); ++i) {
    v1::Column& column = *description.add_columns();
    column.set_name(table.schema.names()[i]);
    column.set_type(ToProto(table.schema.type(i)));
    column.set_width(static_cast<v1::ColumnWidth>(table.WidthOf(i)));
    column.set_may_be_missing(table.schema.facts(i).may_be_missing);
  }
  for (const std::string& spelling : table.schema.missing()) description.add_missing(spelling);
  return description;
}

absl::StatusOr<std::optional<std::string>> LoadPart(Transaction& transaction, int64_t dataset_id,
                                                    int64_t index, int64_t part) {
  ASSIGN_OR_RETURN(const std::vector<SqlRow> found,
                   transaction.Select("SELECT sealed_bytes FROM column_parts WHERE dataset_id = $1 "
                                      "AND column_index = $2 AND part = $3",
                                      {dataset_id, index, part}));
  if (found.empty()) return std::nullopt;
  return transaction.Unseal(PartLabel(dataset_id, index, part), found[0][0]);
}

absl::StatusOr<Column> LoadColumn(Transaction& transaction, int64_t dataset_id, int64_t index,
                                  int64_t rows) {
  return ReadColumn([&](auto step) { return step(transaction); }, dataset_id, index, rows);
}

absl::StatusOr<SecretTable> LoadTable(Transaction& transaction, int64_t dataset_id) {
  ASSIGN_OR_RETURN(const DatasetRecord dataset, DatasetById(transaction, dataset_id));
  return LoadRows([&](auto step) { return step(transaction); }, dataset_id, dataset.rows_file,
                  dataset.description);
}

absl::StatusOr<SecretTable> LoadTable(Store& store, int64_t dataset_id) {
  const auto find = [&](Transaction& transaction) { return DatasetById(transaction, dataset_id); };
  ASSIGN_OR_RETURN(const DatasetRecord dataset, store.Read(find));
  absl::StatusOr<SecretTable> table =
      LoadTable(store, dataset_id, dataset.rows_file, dataset.description);
  // Parts that are missing may just have been deleted or replaced.
  ASSIGN_OR_RETURN(const DatasetRecord now, store.Read(find));
  return now.rows_file == dataset.rows_file ? std::move(table) : LoadTable(store, dataset_id);
}

absl::StatusOr<SecretTable> LoadTable(Store& store, int64_t dataset_id, int64_t file,
                                      const v1::Dataset& description) {
  return LoadRows([&](auto step) { return store.Read(step); }, dataset_id, file, description);
}

}  // namespace holdout
