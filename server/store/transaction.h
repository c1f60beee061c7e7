// What a database must offer. Only this folder writes SQL: the rest of the server passes a
// Transaction to the functions of datasets.h, grants.h and their like.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "server/base/status.h"
#include "server/system/vault.h"

namespace holdout {

struct Blob {
  absl::string_view bytes;
};

// NULL, an integer, a real, text or bytes.
using SqlParameter = std::variant<std::monostate, int64_t, double, absl::string_view, Blob>;
using SqlParameters = absl::Span<const SqlParameter>;

// NULL for "", which a unique index then ignores.
inline SqlParameter NullIfEmpty(absl::string_view text) {
  return text.empty() ? SqlParameter() : SqlParameter(text);
}

// One value of a result. The member of its type is set, and NULL leaves all of them zero.
struct SqlValue {
  enum class Type { kNull, kInteger, kReal, kText, kBlob };

  Type type = Type::kNull;
  int64_t integer = 0;
  double real = 0;
  std::string bytes;  // Of text too.
};

using SqlRow = std::vector<SqlValue>;

// The value must outlive the result.
inline SqlParameter AsParameter(const SqlValue& value) {
  switch (value.type) {
    case SqlValue::Type::kInteger:
      return value.integer;
    case SqlValue::Type::kReal:
      return value.real;
    case SqlValue::Type::kText:
      return absl::string_view(value.bytes);
    case SqlValue::Type::kBlob:
      return Blob{value.bytes};
    default:
      return {};
  }
}

inline absl::Status DamagedStore(absl::string_view what) {
  return absl::DataLossError(absl::StrFormat("The server's store holds a damaged %s.", what));
}

class Transaction {
 public:
  explicit Transaction(const Vault& vault) : vault_(vault) {}
  virtual ~Transaction() = default;

  // No two transactions of a process share it. What was read under the same number still holds.
  int64_t number() const { return number_; }

  // Runs one statement, with `parameters` for $1, $2 and so on. Users' text goes only in those.
  // `visit` gets each row of the result, and must not use this transaction.
  virtual absl::Status ForEachRow(absl::string_view sql, SqlParameters parameters,
                                  absl::FunctionRef<absl::Status(SqlRow&)> visit) = 0;

  // Runs statements that change the schema, written as for SQLite.
  virtual absl::Status RunScript(const std::string& sql) = 0;

  // Calls `work` for 0 to count - 1 in turn. Where each statement costs a round trip, it first
  // calls `rehearse` for all of them, whose statements find no rows but are sent together. A work
  // that then starts with the same statements gets their results at once. So `rehearse` may only
  // read, and only what no earlier work will change.
  virtual void RunRehearsed(size_t count, absl::FunctionRef<void(size_t)> /*rehearse*/,
                            absl::FunctionRef<void(size_t)> work) {
    for (size_t i = 0; i < count; ++i) work(i);
  }

  const Vault& vault() const { return vault_; }

  // For secrets. `label` names the row, so that one cannot stand in for another.
  std::string Seal(absl::string_view label, absl::string_view secret) const {
    return vault_.Seal(label, secret);
  }
  absl::StatusOr<std::string> Unseal(absl::string_view label, const SqlValue& sealed) const {
    std::optional<std::string> secret = vault_.Open(label, sealed.bytes);
    if (!secret) return DamagedStore(label);
    return *std::move(secret);
  }

  absl::StatusOr<std::vector<SqlRow>> Select(absl::string_view sql, SqlParameters parameters) {
    std::vector<SqlRow> rows;
    RETURN_IF_ERROR(ForEachRow(sql, parameters, [&](SqlRow& row) {
      rows.push_back(std::move(row));
      return absl::OkStatus();
    }));
    return rows;
  }

  // For a change. Its failure may show only in a later statement, or in the commit.
  virtual absl::Status Execute(absl::string_view sql, SqlParameters parameters = {}) {
    return Select(sql, parameters).status();
  }

  // Every row of the result, as `read` converts it.
  template <typename Record>
  absl::StatusOr<std::vector<Record>> All(absl::StatusOr<Record> (*read)(const SqlRow&),
                                          absl::string_view sql, SqlParameters parameters) {
    ASSIGN_OR_RETURN(const std::vector<SqlRow> rows, Select(sql, parameters));
    std::vector<Record> records;
    for (const SqlRow& row : rows) {
      ASSIGN_OR_RETURN(records.emplace_back(), read(row));
    }
    return records;
  }

  // The first row, if there is one.
  template <typename Record>
  absl::StatusOr<std::optional<Record>> First(absl::StatusOr<Record> (*read)(const SqlRow&),
                                              absl::string_view sql, SqlParameters parameters) {
    ASSIGN_OR_RETURN(std::vector<Record> records, All(read, sql, parameters));
    if (records.empty()) return std::nullopt;
    return std::move(records.front());
  }

 private:
  friend class Store;

  Vault vault_;
  int64_t number_ = 0;
};

// Reads a protobuf message that was stored as bytes.
template <typename Message>
absl::Status Decode(const SqlValue& value, Message& message) {
  return message.ParseFromString(value.bytes) ? absl::OkStatus()
                                              : DamagedStore(message.GetTypeName());
}

}  // namespace holdout
