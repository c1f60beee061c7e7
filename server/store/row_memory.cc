#include "server/store/row_memory.h"

#include "server/system/crypto.h"

namespace holdout {
namespace {

// Every later release must read what this one wrote. The busy timeout is in milliseconds.
constexpr const char* kRowMemorySchema = R"sql(
  PRAGMA busy_timeout = 60000;
  PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS fingerprints (
    digest BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL,
    bytes BLOB NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS purses (
    split_seed TEXT PRIMARY KEY,
    version INTEGER NOT NULL,
    state BLOB NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS replies (
    question BLOB PRIMARY KEY,  -- A digest of the benchmark, the models and the figure.
    score BLOB NOT NULL  -- Score.
  ) STRICT;
)sql";

std::string QuestionOf(const BenchmarkRecord& benchmark, const ScoreRecord& record) {
  return Digest(benchmark.scoring_digest + record.subject + record.figure);
}

}  // namespace

absl::StatusOr<std::shared_ptr<RowMemory>> RowMemory::Open(const std::string& path) {
  auto memory = std::make_shared<RowMemory>();
  // Nothing in it is encrypted, so the key is never used.
  ASSIGN_OR_RETURN(memory->file_, SqliteConnection::Open(path, *Vault::WithKey(Vault::NewKey())));
  RETURN_IF_ERROR(memory->file_->RunScript(kRowMemorySchema));
  return memory;
}

absl::Status RowMemory::Within(absl::FunctionRef<absl::Status()> work) {
  if (file_ == nullptr) return work();
  const absl::MutexLock lock(&mutex_);
  RETURN_IF_ERROR(file_->Execute("BEGIN IMMEDIATE"));
  absl::Status status = Caught(work);
  if (status.ok()) status = file_->Execute("COMMIT");
  if (file_->InTransaction()) file_->Execute("ROLLBACK").IgnoreError();
  return status;
}

absl::StatusOr<std::vector<FingerprintRecord>> RowMemory::Fingerprints() {
  ASSIGN_OR_RETURN(const auto rows, Run("SELECT name, bytes FROM fingerprints ORDER BY rowid", {}));
  std::vector<FingerprintRecord> records;
  records.reserve(rows.size());
  for (const SqlRow& row : rows) records.push_back({row[0].bytes, 0, row[1].bytes});
  return records;
}

absl::Status RowMemory::SaveFingerprint(const std::string& name, const std::string& bytes) {
  return Run("INSERT OR IGNORE INTO fingerprints VALUES ($1, $2, $3)",
             {Blob{Digest(bytes)}, name, Blob{bytes}})
      .status();
}

absl::StatusOr<State> RowMemory::PurseState(const BenchmarkRecord& benchmark) {
  ASSIGN_OR_RETURN(const auto rows, Run("SELECT version, state FROM purses WHERE split_seed = $1",
                                        {benchmark.split_seed}));
  return rows.empty() ? State() : State{rows[0][0].integer, rows[0][1].bytes};
}

// A benchmark from before format 3 has no seed, and so is not remembered.
absl::Status RowMemory::SavePurse(const BenchmarkRecord& benchmark, const State& state) {
  if (benchmark.split_seed.empty()) return absl::OkStatus();
  return Run("INSERT OR REPLACE INTO purses VALUES ($1, $2, $3)",
             {benchmark.split_seed, state.version, Blob{state.bytes}})
      .status();
}

absl::StatusOr<bool> RowMemory::Recall(const BenchmarkRecord& benchmark, ScoreRecord& record) {
  ASSIGN_OR_RETURN(const auto rows, Run("SELECT score FROM replies WHERE question = $1",
                                        {Blob{QuestionOf(benchmark, record)}}));
  if (rows.empty()) return false;
  RETURN_IF_ERROR(Decode(rows[0][0], record.score));
  return record.looked = true;
}

absl::Status RowMemory::SaveReply(const BenchmarkRecord& benchmark, const ScoreRecord& record) {
  if (benchmark.split_seed.empty()) return absl::OkStatus();
  return Run("INSERT OR REPLACE INTO replies VALUES ($1, $2)",
             {Blob{QuestionOf(benchmark, record)}, Blob{record.score.SerializeAsString()}})
      .status();
}

absl::StatusOr<std::vector<SqlRow>> RowMemory::Run(absl::string_view sql,
                                                   SqlParameters parameters) {
  return file_ == nullptr ? std::vector<SqlRow>() : file_->Select(sql, parameters);
}

}  // namespace holdout
