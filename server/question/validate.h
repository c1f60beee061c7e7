// The steps of a query that use public facts alone.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "holdout/v1/analyst_service.pb.h"
#include "server/access/upload.h"
#include "server/guard/work.h"
#include "server/mechanism/mechanism.h"
#include "server/query/builder.h"
#include "server/query/scan.h"
#include "server/table/table.h"

namespace holdout {

inline constexpr int kMaxExpressions = 20'000;

using Expressions = google::protobuf::RepeatedPtrField<v1::Expression>;

// The ends of its range at which an expression may be clamped.
struct Clamping {
  bool low = false;
  bool high = false;
};

struct ValidQuery {
  std::vector<BoundedProgram> programs;  // One for each expression.
  std::optional<Table> own;              // The analyst's columns, in the dataset's row order.
  std::vector<Guess> guesses;            // One for each expression, if the mechanism takes them.
  std::vector<Clamping> clamping;        // One for each expression.
  Warnings warnings;
  // What the owner has published of the dataset's columns by now. Few queries need to read that.
  std::function<absl::StatusOr<const v1::Dataset*>()> published = {};
  // These two are for HoldForQuery. The first is the caller's.
  std::function<absl::Status(int64_t bytes)> hold = {};
  size_t instructions = 0;
};

// A filter or a target is repeated in each mean that uses it, and each metric adds own columns, so
// a short query can become large. This waits for the memory that it takes with `more` instructions,
// which it counts from then on, and with `more_columns`.
absl::Status HoldForQuery(size_t more, ValidQuery& query, size_t more_columns = 0);

Range RangeOf(const v1::Expression& expression);

// How to read a file that must cover the dataset's ids.
absl::StatusOr<ReadOptions> OwnFileOptions(const Upload& upload, const SecretTable& dataset);

// The analyst's columns, in the dataset's row order. Their schema says which have missing cells.
absl::StatusOr<Table> JoinOwnColumns(Sheet sheet, const SecretTable& dataset);
absl::StatusOr<Table> ReadOwnColumns(Upload upload, const SecretTable& dataset, Warnings& warnings);

// An error's message reads on from "Expression 1, ".
absl::StatusOr<BoundedProgram> CompileBounded(const v1::Expression& expression, const Scope& scope);

// Compiles and checks the expressions of a query that has its `own` columns already. `used` is what
// the session has, and `where` is the condition of the rows that count, if there is one.
absl::Status ValidateExpressions(const Expressions& expressions, const SecretTable& dataset,
                                 const Policy& policy, Usage used, ValidQuery& query,
                                 const Program& where = {});

// Refuses a scan that would take too long.
absl::Status CheckWork(double work);

}  // namespace holdout
