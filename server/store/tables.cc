#include "server/store/tables.h"

#include <bit>
#include <cstring>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "server/store/datasets.h"

namespace holdout {
namespace {

static_assert(std::endian::native == std::endian::little, "stored columns are little-endian");

constexpr size_t kPartBytes = size_t{1} << 20;

// The ids are stored as one more column: text, parted by a byte that UTF-8 never holds.
constexpr int64_t kIdsIndex = -1;
constexpr absl::string_view kIdSeparator = "\xff";

absl::Status SaveParts(Transaction& transaction, int64_t dataset_id, int64_t index,
                       absl::string_view bytes) {
  for (int64_t part = 0; part * kPartBytes < bytes.size(); ++part) {
    RETURN_IF_ERROR(transaction.Execute(
        "INSERT INTO column_parts (dataset_id, column_index, part, bytes) VALUES ($1, $2, $3, $4)",
        {dataset_id, index, part, Blob{bytes.substr(part * kPartBytes, kPartBytes)}}));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> LoadParts(Transaction& transaction, int64_t dataset_id, int64_t index) {
  ASSIGN_OR_RETURN(const std::vector<SqlRow> parts,
                   transaction.Select("SELECT bytes FROM column_parts "
                                      "WHERE dataset_id = $1 AND column_index = $2 ORDER BY part",
                                      {dataset_id, index}));
  std::string bytes;
  for (const SqlRow& part : parts) bytes += part[0].bytes;
  return bytes;
}

}  // namespace

v1::ColumnType ToProto(ColumnType type) {
  if (type == ColumnType::kNumber) return v1::COLUMN_TYPE_NUMBER;
  return type == ColumnType::kBoolean ? v1::COLUMN_TYPE_BOOLEAN : v1::COLUMN_TYPE_TEXT;
}

std::optional<ColumnType> FromProto(v1::ColumnType type) {
  for (const ColumnType ours : {ColumnType::kNumber, ColumnType::kBoolean, ColumnType::kText}) {
    if (ToProto(ours) == type) return ours;
  }
  return std::nullopt;
}

v1::Dataset DescribeTable(const Table& table) {
  v1::Dataset description;
  description.set_rows(table.rows);
  description.set_id_column(table.id_column);
  for (size_t i = 0; i < table.schema.size(); ++i) {
    v1::Column& column = *description.add_columns();
    column.set_name(table.schema.names()[i]);
    column.set_type(ToProto(table.schema.type(i)));
  }
  for (const std::string& spelling : table.schema.missing()) description.add_missing(spelling);
  return description;
}

absl::Status SaveTable(Transaction& transaction, int64_t dataset_id, const Table& table) {
  int64_t index = 0;
  for (const Column& column : table.columns) {
    RETURN_IF_ERROR(
        SaveParts(transaction, dataset_id, index++,
                  {reinterpret_cast<const char*>(column.data()), column.size() * sizeof(double)}));
  }
  if (!table.ids) return absl::OkStatus();
  return SaveParts(transaction, dataset_id, kIdsIndex,
                   absl::StrJoin(table.ids->all(), kIdSeparator));
}

absl::StatusOr<Table> LoadTable(Transaction& transaction, int64_t dataset_id) {
  ASSIGN_OR_RETURN(const DatasetRecord dataset, DatasetById(transaction, dataset_id));
  const v1::Dataset& description = dataset.description;
  Table table = {.schema = Schema({description.missing().begin(), description.missing().end()}),
                 .rows = description.rows(),
                 .id_column = description.id_column()};
  int64_t index = 0;
  for (const v1::Column& column : description.columns()) {
    ASSIGN_OR_RETURN(const std::string bytes, LoadParts(transaction, dataset_id, index++));
    const std::optional<ColumnType> type = FromProto(column.type());
    if (!type || bytes.size() != table.rows * sizeof(double)) return DamagedStore("column");
    table.schema.Add(column.name(), *type);
    std::memcpy(table.columns.emplace_back(table.rows).data(), bytes.data(), bytes.size());
  }
  if (!table.id_column.empty()) {
    ASSIGN_OR_RETURN(const std::string bytes, LoadParts(transaction, dataset_id, kIdsIndex));
    std::vector<std::string> ids = absl::StrSplit(bytes, kIdSeparator);
    if (std::ssize(ids) != table.rows) return DamagedStore("list of ids");
    table.ids.emplace(std::move(ids));
  }
  return table;
}

}  // namespace holdout
