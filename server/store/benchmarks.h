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
  int64_t purse_id = 0;       // The id of the first benchmark on these rows.
  // What a RowMemory knows it by: the seed of its split, and a digest of its rules and its table.
  std::string split_seed = {};
  std::string scoring_digest = {};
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

// The benchmarks that have shared a purse, deleted ones included.
absl::StatusOr<std::vector<int64_t>> SharersOfPurse(Transaction& transaction, int64_t purse_id);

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

}  // namespace holdout
