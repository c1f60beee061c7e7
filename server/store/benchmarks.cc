#include "server/store/benchmarks.h"

#include "absl/strings/str_cat.h"
#include "server/store/datasets.h"
#include "server/store/format.h"

namespace holdout {
namespace {

std::string SelectBenchmarks(absl::string_view rest) {
  return absl::StrCat(
      "SELECT id, benchmark, purse_id, split_seed, scoring_digest, rows_file FROM datasets "
      "WHERE deleted = 0 AND benchmark IS NOT NULL ",
      rest);
}

absl::StatusOr<BenchmarkRecord> ReadBenchmark(const SqlRow& row) {
  BenchmarkRecord benchmark = {row[0].integer, {},           row[2].integer,
                               row[3].bytes,   row[4].bytes, row[5].integer};
  RETURN_IF_ERROR(Decode(row[1], benchmark.description));
  return benchmark;
}

absl::StatusOr<EditionRecord> ReadEdition(const SqlRow& row) {
  EditionRecord edition = {row[0].integer, row[1].integer, row[2].integer};
  RETURN_IF_ERROR(Decode(row[3], edition.table));
  return edition;
}

absl::StatusOr<v1::BenchmarkGrant> ReadBenchmarkGrant(const SqlRow& row) {
  v1::BenchmarkGrant grant;
  RETURN_IF_ERROR(Decode(row[0], grant));
  return grant;
}

}  // namespace

absl::Status SaveBenchmark(Transaction& transaction, const BenchmarkRecord& benchmark) {
  return transaction.Execute(
      "UPDATE datasets SET benchmark = $2, purse_id = $3, split_seed = $4, scoring_digest = $5 "
      "WHERE id = $1",
      {benchmark.id, Blob{benchmark.description.SerializeAsString()}, benchmark.purse_id,
       benchmark.split_seed, Blob{benchmark.scoring_digest}});
}

absl::StatusOr<std::optional<BenchmarkRecord>> FindBenchmark(Transaction& transaction,
                                                             absl::string_view name) {
  return transaction.First(ReadBenchmark, SelectBenchmarks("AND name = $1"), {name});
}

absl::StatusOr<std::vector<BenchmarkRecord>> AllBenchmarks(Transaction& transaction,
                                                           int64_t analyst_id) {
  return transaction.All(ReadBenchmark,
                         SelectBenchmarks("AND id IN (SELECT dataset_id FROM benchmark_grants "
                                          "WHERE analyst_id = $1) ORDER BY name"),
                         {analyst_id});
}

absl::Status SaveFingerprint(Transaction& transaction, int64_t id, absl::string_view bytes) {
  return transaction.Execute("UPDATE datasets SET sealed_fingerprint = $2 WHERE id = $1",
                             {id, Blob{transaction.Seal(FingerprintLabel(id), bytes)}});
}

absl::StatusOr<std::vector<FingerprintRecord>> AllFingerprints(Transaction& transaction) {
  ASSIGN_OR_RETURN(const std::vector<SqlRow> rows,
                   transaction.Select("SELECT id, name, purse_id, sealed_fingerprint FROM datasets "
                                      "WHERE sealed_fingerprint IS NOT NULL ORDER BY id",
                                      {}));
  std::vector<FingerprintRecord> records;
  for (const SqlRow& row : rows) {
    ASSIGN_OR_RETURN(std::string bytes,
                     transaction.Unseal(FingerprintLabel(row[0].integer), row[3]));
    records.push_back({row[1].bytes, row[2].integer, std::move(bytes)});
  }
  return records;
}

absl::StatusOr<std::string> FingerprintOf(Transaction& transaction, int64_t id) {
  ASSIGN_OR_RETURN(
      const auto rows,
      transaction.Select("SELECT sealed_fingerprint FROM datasets WHERE id = $1", {id}));
  return transaction.Unseal(FingerprintLabel(id), rows.at(0)[0]);
}

absl::StatusOr<int64_t> RetireFingerprint(Transaction& transaction,
                                          const BenchmarkRecord& benchmark) {
  DatasetRecord keeper;
  keeper.description.set_name(benchmark.description.name());
  ASSIGN_OR_RETURN(const int64_t id, InsertHiddenDataset(transaction, keeper));
  ASSIGN_OR_RETURN(const std::string bytes, FingerprintOf(transaction, benchmark.id));
  RETURN_IF_ERROR(SaveFingerprint(transaction, id, bytes));
  RETURN_IF_ERROR(transaction.Execute("UPDATE datasets SET purse_id = $2 WHERE id = $1",
                                      {id, benchmark.purse_id}));
  return id;
}

absl::Status InsertEdition(Transaction& transaction, int64_t id, const EditionRecord& edition) {
  return transaction.Execute(
      "INSERT INTO editions (dataset_id, edition, purse_id, file, description) VALUES ($1, $2, $3, "
      "$4, $5)",
      {id, edition.edition, edition.purse_id, edition.file,
       Blob{edition.table.SerializeAsString()}});
}

absl::StatusOr<std::vector<EditionRecord>> EarlierEditions(Transaction& transaction, int64_t id) {
  return transaction.All(ReadEdition,
                         "SELECT edition, purse_id, file, description FROM editions WHERE "
                         "dataset_id = $1 ORDER BY edition DESC",
                         {id});
}

absl::Status SavePurse(Transaction& transaction, int64_t id, const State& state) {
  return transaction.Execute(
      "INSERT INTO purses (dataset_id, version, state) VALUES ($1, $2, $3) "
      "ON CONFLICT (dataset_id) DO UPDATE SET version = $2, state = $3",
      {id, state.version, Blob{state.bytes}});
}

absl::StatusOr<State> PurseState(Transaction& transaction, int64_t id) {
  ASSIGN_OR_RETURN(
      const std::vector<SqlRow> rows,
      transaction.Select("SELECT version, state FROM purses WHERE dataset_id = $1", {id}));
  return rows.empty() ? State() : State{rows[0][0].integer, rows[0][1].bytes};
}

absl::StatusOr<Purse> PurseOf(Transaction& transaction, const BenchmarkRecord& benchmark) {
  ASSIGN_OR_RETURN(const State state, PurseState(transaction, benchmark.purse_id));
  return Purse::Load(state, 1 - benchmark.description.rules().confidence());
}

absl::Status SaveBenchmarkGrant(Transaction& transaction, int64_t id, int64_t analyst_id,
                                const v1::BenchmarkGrant& grant) {
  return transaction.Execute(
      "INSERT INTO benchmark_grants (dataset_id, analyst_id, terms) VALUES ($1, $2, $3) "
      "ON CONFLICT (dataset_id, analyst_id) DO UPDATE SET terms = $3",
      {id, analyst_id, Blob{grant.SerializeAsString()}});
}

absl::StatusOr<std::optional<v1::BenchmarkGrant>> FindBenchmarkGrant(Transaction& transaction,
                                                                     int64_t id,
                                                                     int64_t analyst_id) {
  return transaction.First(
      ReadBenchmarkGrant,
      "SELECT terms FROM benchmark_grants WHERE dataset_id = $1 AND analyst_id = $2",
      {id, analyst_id});
}

absl::StatusOr<std::vector<v1::BenchmarkGrant>> BenchmarkGrants(Transaction& transaction,
                                                                int64_t id) {
  return transaction.All(
      ReadBenchmarkGrant,
      "SELECT terms FROM benchmark_grants WHERE dataset_id = $1 ORDER BY analyst_id", {id});
}

absl::Status ForgiveDebts(Transaction& transaction, int64_t id) {
  ASSIGN_OR_RETURN(
      const std::vector<SqlRow> rows,
      transaction.Select("SELECT terms, analyst_id FROM benchmark_grants WHERE dataset_id = $1",
                         {id}));
  for (const SqlRow& row : rows) {
    ASSIGN_OR_RETURN(v1::BenchmarkGrant grant, ReadBenchmarkGrant(row));
    grant.clear_debt();
    grant.clear_looks();
    grant.clear_surprises();
    RETURN_IF_ERROR(SaveBenchmarkGrant(transaction, id, row[1].integer, grant));
  }
  return absl::OkStatus();
}

}  // namespace holdout
