// The store's format: its tables, and how an older one is brought up to date.

#pragma once

#include <array>
#include <string>
#include <vector>

#include "server/store/transaction.h"
#include "server/system/vault.h"

namespace holdout {

// The script at place i takes a store from format i to format i + 1. A released one never changes.
std::vector<std::string> Migrations();

// All that hold state, each after those that it refers to.
inline constexpr std::array kTables = {
    "owner",    "analysts",    "datasets",         "column_parts",
    "grants",   "sessions",    "mechanism_states", "submissions",
    "ledger",   "purses",      "benchmark_grants", "models",
    "scores",   "loose_files", "changes",          "sketches",
    "jobs",     "rescorings",  "remeasured",       "wins",
    "editions", "model_runs",  "runners"};

// A dataset has numbered files, and its first rows are in the file 0. A file has columns, or its
// bytes as the column 0. A column is cut into parts of this length, and a shorter one ends it.
inline constexpr size_t kPartBytes = size_t{1} << 20;
constexpr int64_t ColumnIndex(int64_t file, int64_t column) { return (file << 20) + column; }

// These two columns are texts, parted by a byte that UTF-8 never holds.
inline constexpr int64_t kIdsColumn = -1;
inline constexpr int64_t kTextsColumn = -2;
inline constexpr absl::string_view kTextSeparator = "\xff";

// What each secret is sealed under. Messages quote them, but with other words nothing would open.
inline constexpr absl::string_view kKeyCheckLabel = "key check";
std::string PartLabel(int64_t dataset_id, int64_t column_index, int64_t part);
std::string StateLabel(absl::string_view session_id);
std::string SubmissionLabel(int64_t team_id, int64_t number);
std::string FingerprintLabel(int64_t dataset_id);
std::string ModelLabel(int64_t dataset_id, int64_t number);
std::string RunLabel(int64_t dataset_id, int64_t number);
std::string JoinCodeLabel(int64_t dataset_id);
std::string SketchLabel(int64_t team_id, int64_t number);
std::string RescoringLabel(int64_t dataset_id);
std::string RemeasuredStateLabel(int64_t team_id);
std::string MeasurementsLabel(int64_t team_id);

enum class Opening {
  kCreateIfAbsent,
  kExisting,  // Starting afresh would give every budget out again.
  kReadOnly,  // Beside a running server.
};

struct StoreOptions {
  Vault vault;
  Opening opening = Opening::kCreateIfAbsent;
  std::vector<std::string> migrations = Migrations();
};

// NOT_FOUND, for an absent or empty store where one must exist.
absl::Status NoStore();

// The format, which is 0 for an empty database. It refuses a store that these options cannot open,
// and changes nothing.
absl::StatusOr<size_t> CheckFormat(Transaction& transaction, bool empty,
                                   const StoreOptions& options);

// From that format to the latest.
absl::Status Migrate(Transaction& transaction, size_t format, const StoreOptions& options);

}  // namespace holdout
