#include "server/store/format.h"

#include "server/store/upgrade.h"

namespace holdout {
namespace {

// Times are microseconds since 1970. A name in capitals is that of a holdout.v1 message.
// What is "sealed" is encrypted by the Vault.
constexpr const char* kFormat1 = R"sql(
  CREATE TABLE store (
    format INTEGER NOT NULL,
    key_check BLOB NOT NULL  -- Nothing, sealed.
  ) STRICT;

  CREATE TABLE owner (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    token_hash BLOB NOT NULL
  ) STRICT;

  CREATE TABLE analysts (
    id INTEGER PRIMARY KEY,
    competition_id INTEGER NOT NULL,  -- 0 unless it is a team.
    name TEXT NOT NULL,
    token_hash BLOB UNIQUE,  -- NULL once revoked.
    create_time INTEGER NOT NULL,
    UNIQUE (competition_id, name)
  ) STRICT;

  -- A deleted dataset keeps its row, so that its id is never used again.
  CREATE TABLE datasets (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    answered_rows INTEGER NOT NULL,  -- The n of an answer: all rows, or a competition's Public ones.
    deleted INTEGER NOT NULL DEFAULT 0,
    requested_policy BLOB NOT NULL,  -- Policy, before it was solved.
    description BLOB NOT NULL,  -- Dataset.
    competition BLOB  -- Competition, if it is one.
  ) STRICT;
  CREATE UNIQUE INDEX datasets_by_name ON datasets (name) WHERE deleted = 0;

  CREATE TABLE column_parts (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    column_index INTEGER NOT NULL,
    part INTEGER NOT NULL,
    sealed_bytes BLOB NOT NULL,  -- Little-endian doubles, or the ids.
    PRIMARY KEY (dataset_id, column_index, part)
  ) STRICT;

  CREATE TABLE grants (
    id INTEGER PRIMARY KEY,
    analyst_id INTEGER NOT NULL REFERENCES analysts,
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    policy BLOB NOT NULL,  -- Policy.
    rho_reserved REAL NOT NULL,
    sessions_opened INTEGER NOT NULL DEFAULT 0,
    UNIQUE (analyst_id, dataset_id)
  ) STRICT;
  CREATE INDEX grants_by_dataset ON grants (dataset_id);

  CREATE TABLE sessions (
    sequence INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    grant_id INTEGER NOT NULL REFERENCES grants,
    request_id TEXT,
    answers_used INTEGER NOT NULL DEFAULT 0,
    corrections_used INTEGER NOT NULL DEFAULT 0,
    create_time INTEGER NOT NULL,
    UNIQUE (grant_id, request_id)
  ) STRICT;

  -- What a session's mechanism or guard remembers, as little-endian doubles. Each gives their order.
  CREATE TABLE mechanism_states (
    session_id TEXT PRIMARY KEY REFERENCES sessions (id),
    sealed_state BLOB NOT NULL
  ) STRICT;

  CREATE TABLE submissions (
    team_id INTEGER NOT NULL REFERENCES analysts,
    number INTEGER NOT NULL,
    predictions_digest BLOB NOT NULL,
    sealed_submission BLOB NOT NULL,  -- Submission, with its exact scores.
    PRIMARY KEY (team_id, number)
  ) STRICT;

  -- `answers_used`, `request_id` and `request_digest` are set for an answered query alone.
  CREATE TABLE ledger (
    sequence INTEGER PRIMARY KEY,
    dataset TEXT NOT NULL,
    analyst TEXT NOT NULL,
    session_id TEXT NOT NULL,
    answers_used INTEGER,  -- By the session, with this entry.
    request_id TEXT,
    request_digest BLOB,
    entry BLOB NOT NULL,  -- LedgerEntry.
    UNIQUE (session_id, answers_used),
    UNIQUE (session_id, request_id)
  ) STRICT;
)sql";

constexpr const char* kFormat2 = R"sql(
  -- That of the mechanism's own message. The states of format 1 have version 0.
  ALTER TABLE mechanism_states ADD COLUMN version INTEGER NOT NULL DEFAULT 0;

  -- A Benchmark, if the dataset is one, and what recognizes its rows, which outlives them.
  ALTER TABLE datasets ADD COLUMN benchmark BLOB;
  ALTER TABLE datasets ADD COLUMN sealed_fingerprint BLOB;

  -- It rises whenever the board of a benchmark or a competition may have changed.
  ALTER TABLE datasets ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;

  -- The last number that was given to one of its files, and the file that holds its rows.
  ALTER TABLE datasets ADD COLUMN files INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE datasets ADD COLUMN rows_file INTEGER NOT NULL DEFAULT 0;

  -- Files that nothing refers to yet, or any more. Here the file 0 stands for all of a dataset's.
  CREATE TABLE loose_files (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    file INTEGER NOT NULL,
    since INTEGER NOT NULL,  -- When it was last written to, or 0 once it is dropped.
    PRIMARY KEY (dataset_id, file)
  ) STRICT;

  ALTER TABLE datasets ADD COLUMN sealed_join_code BLOB;

  CREATE TABLE changes (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    number INTEGER NOT NULL,
    change BLOB NOT NULL,  -- Change.
    PRIMARY KEY (dataset_id, number)
  ) STRICT;

  -- Of a team. TeamRecord explains them.
  ALTER TABLE analysts ADD COLUMN team BLOB;  -- Team.
  ALTER TABLE analysts ADD COLUMN name_key TEXT;
  ALTER TABLE analysts ADD COLUMN baseline INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE analysts ADD COLUMN origin INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE analysts ADD COLUMN merged_into INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE analysts ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;  -- At its last change.
  CREATE INDEX teams_by_key ON analysts (competition_id, name_key);
  CREATE INDEX teams_by_origin ON analysts (origin, competition_id);
  CREATE INDEX teams_by_merger ON analysts (merged_into);
  CREATE INDEX teams_by_revision ON analysts (competition_id, revision);

  -- The numbers of its own file, and of the one that a scorer reads. 0 is none.
  ALTER TABLE submissions ADD COLUMN file INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE submissions ADD COLUMN job INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX submissions_by_job ON submissions (job);

  CREATE TABLE sketches (
    team_id INTEGER NOT NULL REFERENCES analysts,
    number INTEGER NOT NULL,
    sealed_sketch BLOB NOT NULL,  -- Little-endian floats.
    PRIMARY KEY (team_id, number)
  ) STRICT;

  CREATE TABLE jobs (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    job INTEGER NOT NULL,
    rescoring INTEGER NOT NULL,
    result INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (dataset_id, job)
  ) STRICT;
  CREATE INDEX jobs_in_turn ON jobs (dataset_id, result, attempts, rescoring, job);

  CREATE TABLE rescorings (
    dataset_id INTEGER NOT NULL UNIQUE REFERENCES datasets,
    version INTEGER NOT NULL,
    sealed_digest BLOB NOT NULL,
    description BLOB NOT NULL,  -- Dataset.
    facts BLOB NOT NULL  -- Competition.
  ) STRICT;

  CREATE TABLE remeasured (
    team_id INTEGER NOT NULL UNIQUE REFERENCES analysts,
    answers INTEGER NOT NULL,
    version INTEGER NOT NULL,
    sealed_state BLOB NOT NULL,
    sealed_measurements BLOB NOT NULL  -- Measurements.
  ) STRICT;

  CREATE TABLE purses (
    dataset_id INTEGER NOT NULL UNIQUE REFERENCES datasets,
    version INTEGER NOT NULL,
    state BLOB NOT NULL  -- The audit's own message.
  ) STRICT;

  CREATE TABLE benchmark_grants (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    analyst_id INTEGER NOT NULL,  -- 0 for the owner.
    terms BLOB NOT NULL,  -- BenchmarkGrant.
    PRIMARY KEY (dataset_id, analyst_id)
  ) STRICT;

  -- A model's columns are in the file of its number.
  CREATE TABLE models (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    number INTEGER NOT NULL,
    name TEXT NOT NULL,
    hidden INTEGER NOT NULL,
    subject BLOB NOT NULL,  -- A digest of its first name and its content.
    sealed_digest BLOB NOT NULL,  -- Of its content.
    column_names TEXT NOT NULL,  -- With commas between them.
    description BLOB NOT NULL,  -- Model.
    PRIMARY KEY (dataset_id, number),
    UNIQUE (dataset_id, name)
  ) STRICT;

  CREATE TABLE scores (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    subject BLOB NOT NULL,  -- A model's, or a digest of two.
    figure BLOB NOT NULL,  -- A digest of what was asked about it.
    looked INTEGER NOT NULL,  -- Whether the sealed rows have had their say.
    score BLOB NOT NULL,  -- Score.
    PRIMARY KEY (dataset_id, subject, figure)
  ) STRICT;
)sql";

constexpr const char* kFormat3 = R"sql(
  -- Of a benchmark. BenchmarkRecord explains them. A purse now outlives its benchmark, and a
  -- competition whose split was drawn has a fingerprint too.
  ALTER TABLE datasets ADD COLUMN purse_id INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE datasets ADD COLUMN split_seed TEXT;
  ALTER TABLE datasets ADD COLUMN scoring_digest BLOB;
  UPDATE datasets SET purse_id = id WHERE sealed_fingerprint IS NOT NULL;

  -- WinRecord explains them. A model is named by its subject.
  CREATE TABLE wins (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    metric TEXT NOT NULL,
    winner BLOB NOT NULL,
    loser BLOB NOT NULL,
    margin REAL NOT NULL,
    doubt REAL NOT NULL,
    PRIMARY KEY (dataset_id, metric, winner, loser)
  ) STRICT;

  -- A benchmark's earlier editions. Each keeps the ids and the sides of its rows in a file.
  CREATE TABLE editions (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    edition INTEGER NOT NULL,
    purse_id INTEGER NOT NULL,
    file INTEGER NOT NULL,
    description BLOB NOT NULL,  -- Dataset.
    PRIMARY KEY (dataset_id, edition)
  ) STRICT;

  -- JobRecord explains them.
  ALTER TABLE jobs ADD COLUMN run INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE jobs ADD COLUMN holder INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE jobs ADD COLUMN leased_until INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE jobs ADD COLUMN deadline INTEGER NOT NULL DEFAULT 0;

  CREATE TABLE model_runs (
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    number INTEGER NOT NULL,
    analyst_id INTEGER NOT NULL,  -- 0 for the owner.
    sealed_run BLOB NOT NULL,  -- StoredRun.
    PRIMARY KEY (dataset_id, number)
  ) STRICT;
  CREATE INDEX model_runs_by_analyst ON model_runs (dataset_id, analyst_id, number);

  -- What each runner last said of itself.
  CREATE TABLE runners (
    analyst_id INTEGER NOT NULL UNIQUE REFERENCES analysts,
    dataset_id INTEGER NOT NULL REFERENCES datasets,
    seen INTEGER NOT NULL,
    engine TEXT NOT NULL,
    environment TEXT NOT NULL
  ) STRICT;

  -- What finds the few of a team's submissions that its next one depends on. The ledger has all of
  -- it in the clear too.
  ALTER TABLE submissions ADD COLUMN time INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE submissions ADD COLUMN request_id TEXT;
  ALTER TABLE submissions ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE submissions ADD COLUMN means INTEGER NOT NULL DEFAULT 0;  -- How many it has.
  ALTER TABLE submissions ADD COLUMN bytes_so_far INTEGER NOT NULL DEFAULT 0;  -- Of kept files.
  -- These three are its FinalOrder. The loss is NULL unless it is ranked.
  ALTER TABLE submissions ADD COLUMN unchosen INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE submissions ADD COLUMN loss REAL;
  ALTER TABLE submissions ADD COLUMN tiebreak INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX submissions_by_time ON submissions (team_id, time, number);
  CREATE INDEX submissions_by_request ON submissions (team_id, request_id);
  CREATE INDEX submissions_by_digest ON submissions (team_id, predictions_digest);
  CREATE INDEX failed_submissions ON submissions (team_id) WHERE failed = 1;
  CREATE INDEX submissions_for_finals ON submissions (team_id, unchosen, loss, tiebreak)
    WHERE loss IS NOT NULL;
)sql";

}  // namespace

std::vector<std::string> Migrations() { return {kFormat1, kFormat2, kFormat3}; }

std::string PartLabel(int64_t dataset_id, int64_t column_index, int64_t part) {
  return absl::StrFormat("part %d of column %d of dataset %d", part, column_index, dataset_id);
}

std::string StateLabel(absl::string_view session_id) {
  return absl::StrFormat("state of %s", session_id);
}

std::string SubmissionLabel(int64_t team_id, int64_t number) {
  return absl::StrFormat("submission %d of team %d", number, team_id);
}

std::string FingerprintLabel(int64_t dataset_id) {
  return absl::StrFormat("fingerprint of dataset %d", dataset_id);
}

std::string ModelLabel(int64_t dataset_id, int64_t number) {
  return absl::StrFormat("digest of model %d of dataset %d", number, dataset_id);
}

std::string RunLabel(int64_t dataset_id, int64_t number) {
  return absl::StrFormat("model run %d of dataset %d", number, dataset_id);
}

std::string JoinCodeLabel(int64_t dataset_id) {
  return absl::StrFormat("join code of dataset %d", dataset_id);
}

std::string SketchLabel(int64_t team_id, int64_t number) {
  return absl::StrFormat("sketch %d of team %d", number, team_id);
}

std::string RescoringLabel(int64_t dataset_id) {
  return absl::StrFormat("rescoring of dataset %d", dataset_id);
}

std::string RemeasuredStateLabel(int64_t team_id) {
  return absl::StrFormat("new state of team %d", team_id);
}

std::string MeasurementsLabel(int64_t team_id) {
  return absl::StrFormat("measurements of team %d", team_id);
}

absl::Status NoStore() { return absl::NotFoundError("It is missing or empty."); }

absl::StatusOr<size_t> CheckFormat(Transaction& transaction, bool empty,
                                   const StoreOptions& options) {
  if (empty && options.opening != Opening::kCreateIfAbsent) return NoStore();
  if (empty) return 0;
  ASSIGN_OR_RETURN(const auto rows, transaction.Select("SELECT format, key_check FROM store", {}));
  if (rows.size() != 1 || rows[0][0].integer < 1) return DamagedStore("record of its format");
  const size_t format = rows[0][0].integer;
  const size_t latest = options.migrations.size();
  if (format > latest || (format < latest && options.opening == Opening::kReadOnly)) {
    return absl::FailedPreconditionError(
        absl::StrFormat("It has format %d, and this holdoutd has format %d. %s", format, latest,
                        format > latest ? "Use a newer one."
                                        : "Use the older one, or start this one to upgrade it."));
  }
  if (transaction.Unseal(kKeyCheckLabel, rows[0][1]).ok()) return format;
  return absl::FailedPreconditionError(
      "It was encrypted under another key. Name that one with --key-file, or start from a copy of "
      "its state folder.");
}

absl::Status Migrate(Transaction& transaction, size_t format, const StoreOptions& options) {
  if (format == options.migrations.size()) return absl::OkStatus();
  const bool has_old_messages = format == 1 || format == 2;
  for (; format < options.migrations.size(); ++format)
    RETURN_IF_ERROR(transaction.RunScript(options.migrations[format]));
  if (has_old_messages) RETURN_IF_ERROR(UpgradeMessages(transaction));
  RETURN_IF_ERROR(transaction.Execute("DELETE FROM store"));
  return transaction.Execute(
      "INSERT INTO store (format, key_check) VALUES ($1, $2)",
      {static_cast<int64_t>(format), Blob{transaction.Seal(kKeyCheckLabel, "")}});
}

}  // namespace holdout
