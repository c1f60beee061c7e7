#include "server/store/model_runs.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/store/format.h"
#include "server/store/teams.h"

namespace holdout {
namespace {

absl::StatusOr<std::vector<RunRecord>> SelectRuns(Transaction& transaction, absl::string_view rest,
                                                  SqlParameters parameters) {
  ASSIGN_OR_RETURN(
      const auto rows,
      transaction.Select(absl::StrCat("SELECT r.dataset_id, r.number, r.analyst_id, r.sealed_run, "
                                      "a.name FROM model_runs r LEFT JOIN analysts a ON "
                                      "a.id = r.analyst_id WHERE r.dataset_id = $1 AND ",
                                      rest),
                         parameters));
  std::vector<RunRecord> runs;
  for (const SqlRow& row : rows) {
    RunRecord& record = runs.emplace_back(RunRecord{row[0].integer, row[2].integer});
    SqlValue plain;
    ASSIGN_OR_RETURN(plain.bytes,
                     transaction.Unseal(RunLabel(row[0].integer, row[1].integer), row[3]));
    RETURN_IF_ERROR(Decode(plain, record.stored));
    record.run().set_submitter(row[4].bytes);
  }
  return runs;
}

}  // namespace

absl::Status SaveRun(Transaction& transaction, const RunRecord& record) {
  const int64_t number = record.run().number();
  return transaction.Execute(
      "INSERT INTO model_runs (dataset_id, number, analyst_id, sealed_run) VALUES ($1, $2, $3, $4) "
      "ON CONFLICT (dataset_id, number) DO UPDATE SET sealed_run = $4",
      {record.dataset_id, number, record.analyst_id,
       Blob{transaction.Seal(RunLabel(record.dataset_id, number),
                             record.stored.SerializeAsString())}});
}

absl::Status EraseRun(Transaction& transaction, const RunRecord& record) {
  return transaction.Execute("DELETE FROM model_runs WHERE dataset_id = $1 AND number = $2",
                             {record.dataset_id, record.run().number()});
}

absl::StatusOr<int64_t> NextRunNumber(Transaction& transaction, int64_t dataset_id) {
  ASSIGN_OR_RETURN(
      const auto rows,
      transaction.Select("SELECT max(number) FROM model_runs WHERE dataset_id = $1", {dataset_id}));
  return rows[0][0].integer + 1;
}

absl::StatusOr<std::optional<RunRecord>> FindRun(Transaction& transaction, int64_t dataset_id,
                                                 int64_t number) {
  ASSIGN_OR_RETURN(auto runs, SelectRuns(transaction, "r.number = $2", {dataset_id, number}));
  if (runs.empty()) return std::nullopt;
  return std::move(runs[0]);
}

absl::StatusOr<std::vector<RunRecord>> RunsOf(Transaction& transaction, int64_t dataset_id,
                                              std::optional<int64_t> analyst_id, int64_t after,
                                              int64_t most) {
  if (!analyst_id)
    return SelectRuns(transaction, "r.number > $2 ORDER BY r.number LIMIT $3",
                      {dataset_id, after, most});
  return SelectRuns(transaction, "r.number > $2 AND r.analyst_id = $4 ORDER BY r.number LIMIT $3",
                    {dataset_id, after, most, *analyst_id});
}

absl::Status MoveRuns(Transaction& transaction, int64_t dataset_id, int64_t from, int64_t into) {
  return transaction.Execute(
      "UPDATE model_runs SET analyst_id = $3 WHERE dataset_id = $1 AND analyst_id = $2",
      {dataset_id, from, into});
}

absl::Status SaveRunner(Transaction& transaction, int64_t dataset_id, int64_t analyst_id,
                        absl::Time seen, const std::string& engine,
                        const std::string& environment) {
  return transaction.Execute(
      absl::StrCat("INSERT INTO runners (analyst_id, dataset_id, seen, engine, environment) VALUES "
                   "($1, $2, $3, $4, $5) "
                   "ON CONFLICT (analyst_id) DO UPDATE SET seen = $3",
                   engine.empty() ? "" : ", engine = $4, environment = $5"),
      {analyst_id, dataset_id, absl::ToUnixMicros(seen), engine, environment});
}

absl::StatusOr<std::vector<v1::Runner>> RunnersOf(Transaction& transaction, int64_t dataset_id,
                                                  absl::Time since) {
  ASSIGN_OR_RETURN(
      const auto rows,
      transaction.Select("SELECT a.name, a.token_hash, r.seen, r.engine, r.environment FROM "
                         "runners r JOIN analysts a ON a.id = r.analyst_id "
                         "WHERE r.dataset_id = $1 ORDER BY a.name",
                         {dataset_id}));
  std::vector<v1::Runner> runners;
  for (const SqlRow& row : rows) {
    v1::Runner& runner = runners.emplace_back();
    runner.set_name(std::string(absl::StripPrefix(row[0].bytes, kRunnerPrefix)));
    runner.set_revoked(row[1].bytes.empty());
    runner.set_connected(!runner.revoked() && absl::FromUnixMicros(row[2].integer) > since);
    runner.set_engine(row[3].bytes);
    runner.set_environment(row[4].bytes);
  }
  return runners;
}

}  // namespace holdout
