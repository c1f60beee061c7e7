// What several servers remember together of the rows that have been in a benchmark: how to
// recognize them, their purse, and the replies that it has paid for. It is for servers whose own
// stores are thrown away, such as those of holdout.local().

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "server/store/benchmarks.h"
#include "server/store/models.h"
#include "server/store/sqlite_connection.h"

namespace holdout {

// Safe between threads and processes.
class RowMemory {
 public:
  // It remembers nothing.
  RowMemory() = default;

  // An SQLite file, which is made if it is absent.
  static absl::StatusOr<std::shared_ptr<RowMemory>> Open(const std::string& path);

  // Runs `work` in one transaction, beside no other. The other methods are for `work` alone.
  absl::Status Within(absl::FunctionRef<absl::Status()> work);

  absl::StatusOr<std::vector<FingerprintRecord>> Fingerprints();
  absl::Status SaveFingerprint(const std::string& name, const std::string& bytes);

  // It is empty until one is saved.
  absl::StatusOr<State> PurseState(const BenchmarkRecord& benchmark);
  absl::Status SavePurse(const BenchmarkRecord& benchmark, const State& state);

  // Gives `record` the reply that it got on a benchmark just like this one, and returns whether
  // there is one.
  absl::StatusOr<bool> Recall(const BenchmarkRecord& benchmark, ScoreRecord& record);
  absl::Status SaveReply(const BenchmarkRecord& benchmark, const ScoreRecord& record);

 private:
  absl::StatusOr<std::vector<SqlRow>> Run(absl::string_view sql, SqlParameters parameters);

  absl::Mutex mutex_;
  std::unique_ptr<SqliteConnection> file_;
};

}  // namespace holdout
