// A benchmark is stored as a dataset, with a purse, and with grants of its own kind.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "holdout/v1/benchmark.pb.h"
#include "server/mechanism/mechanism.h"
#include "server/store/transaction.h"

namespace holdout {

struct BenchmarkRecord {
  int64_t id = 0;             // Its dataset's.
  v1::Benchmark description;  // Without its purse and its grants.
  int64_t purse_id = 0;       // The id of the first benchmark on these rows, or of a fresh edition.
  // What a RowMemory knows it by: the seed of its split, and a digest of its rules and its table.
  std::string split_seed = {};
  std::string scoring_digest = {};
  int64_t rows_file = 0;  // The version of its table. SaveBenchmark ignores it.
};

// Makes a dataset a benchmark, which hides it from datasets.h, or updates its description.
absl::Status SaveBenchmark(Transaction& transaction, const BenchmarkRecord& benchmark);

absl::StatusOr<std::optional<BenchmarkRecord>> FindBenchmark(Transaction& transaction,
                                                             absl::string_view name);

// By name. With an analyst, only those that it has a grant on.
absl::StatusOr<std::vector<BenchmarkRecord>> AllBenchmarks(Transaction& transaction,
                                                           int64_t analyst_id = 0);

// What recognizes the rows of a benchmark or a competition, even of a deleted one.
struct FingerprintRecord {
  std::string name;
  int64_t purse_id = 0;  // It is 0 for a competition, and for another server's benchmark.
  std::string bytes;
};

absl::Status SaveFingerprint(Transaction& transaction, int64_t id, absl::string_view bytes);
absl::StatusOr<std::vector<FingerprintRecord>> AllFingerprints(Transaction& transaction);

absl::StatusOr<std::string> FingerprintOf(Transaction& transaction, int64_t id);

// Moves a benchmark's fingerprint and its `purse_id` to a dataset that counts as deleted, so that
// the rows of this edition are still recognized. It returns that one's id, which no purse has yet.
absl::StatusOr<int64_t> RetireFingerprint(Transaction& transaction,
                                          const BenchmarkRecord& benchmark);

struct EditionRecord {
  int64_t edition = 0;
  int64_t purse_id = 0;
  int64_t file = 0;   // It holds the ids and the sides of the edition's rows...
  v1::Dataset table;  // ...as this describes them.
};

absl::Status InsertEdition(Transaction& transaction, int64_t id, const EditionRecord& edition);
// The latest comes first.
absl::StatusOr<std::vector<EditionRecord>> EarlierEditions(Transaction& transaction, int64_t id);

// The audit's state, by a `purse_id`. It is empty until one is saved.
absl::Status SavePurse(Transaction& transaction, int64_t id, const State& state);
absl::StatusOr<State> PurseState(Transaction& transaction, int64_t id);
absl::StatusOr<Purse> PurseOf(Transaction& transaction, const BenchmarkRecord& benchmark);

// The owner's spending is kept as a grant of the analyst 0.
absl::Status SaveBenchmarkGrant(Transaction& transaction, int64_t id, int64_t analyst_id,
                                const v1::BenchmarkGrant& grant);
absl::StatusOr<std::optional<v1::BenchmarkGrant>> FindBenchmarkGrant(Transaction& transaction,
                                                                     int64_t id,
                                                                     int64_t analyst_id);
absl::StatusOr<std::vector<v1::BenchmarkGrant>> BenchmarkGrants(Transaction& transaction,
                                                                int64_t id);

// For a new purse: every grant starts again with no looks and no debt.
absl::Status ForgiveDebts(Transaction& transaction, int64_t id);

}  // namespace holdout
