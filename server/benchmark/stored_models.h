// A benchmark's stored models, on the rows of its present edition.

#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/store/benchmarks.h"
#include "server/store/models.h"

namespace holdout {

// NOT_FOUND if there is none, or if it is hidden from the caller.
absl::StatusOr<ModelRecord> RequireModel(Transaction& transaction, const Caller& caller,
                                         const BenchmarkRecord& benchmark, const std::string& name);

absl::Status CheckModelName(const std::string& name);

// Those of the record's edition, or UNAVAILABLE if there is a later one by now.
absl::StatusOr<std::shared_ptr<const SecretTable>> RowsOfEdition(const Context& context,
                                                                 const BenchmarkRecord& benchmark);

struct LoadedModel {
  ModelRecord record;
  Secret<Table> cells;
  RowOrder missing = {};  // The rows that it lacks.
};

// For one request. None of its methods may be called inside a transaction.
class ModelShelf {
 public:
  // `table` may be that of an edition which is still to be stored.
  ModelShelf(const Context& context, const BenchmarkRecord& benchmark, const SecretTable& table)
      : context_(context), benchmark_(benchmark), table_(table) {}

  // For such a one: the ids of the edition that it is to replace.
  void Add(int64_t edition, const Ids& ids);

  absl::StatusOr<RowOrder> MissingRows(const v1::Model& model);
  // Waits for the memory that scoring all of these at once takes, and so many `more` bytes. Unknown
  // names count for nothing.
  absl::Status MakeRoomFor(const Caller& caller, const std::vector<std::string>& names,
                           int64_t more = 0) const;

  absl::StatusOr<LoadedModel> Load(ModelRecord record);

  // As RequireModel, and it refuses one that lacks some rows.
  absl::StatusOr<LoadedModel> Require(const Caller& caller, const std::string& name);

 private:
  struct Edition {
    int64_t rows;
    RowOrder places;  // Of each of the table's rows among the edition's.
  };
  absl::StatusOr<const Edition*> Find(int64_t edition);

  const Context& context_;
  const BenchmarkRecord& benchmark_;
  const SecretTable& table_;
  std::map<int64_t, Edition> editions_;
};

}  // namespace holdout
