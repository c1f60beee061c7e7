#include "server/store/rekey.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/store/format.h"

namespace holdout {
namespace {

struct SealedColumn {
  const char* table;
  const char* column;
  std::vector<std::string> keys;
  std::string (*label)(const SqlRow& keys);
};

template <auto kLabel>
std::string OfOne(const SqlRow& keys) {
  return kLabel(keys[0].integer);
}

template <auto kLabel>
std::string OfTwo(const SqlRow& keys) {
  return kLabel(keys[0].integer, keys[1].integer);
}

// A test checks this against the schema.
std::vector<SealedColumn> SealedColumns() {
  return {
      {"store", "key_check", {"format"}, [](const SqlRow&) { return std::string(kKeyCheckLabel); }},
      {"column_parts",
       "sealed_bytes",
       {"dataset_id", "column_index", "part"},
       [](const SqlRow& key) { return PartLabel(key[0].integer, key[1].integer, key[2].integer); }},
      {"mechanism_states",
       "sealed_state",
       {"session_id"},
       [](const SqlRow& key) { return StateLabel(key[0].bytes); }},
      {"submissions", "sealed_submission", {"team_id", "number"}, OfTwo<SubmissionLabel>},
      {"datasets", "sealed_fingerprint", {"id"}, OfOne<FingerprintLabel>},
      {"datasets", "sealed_join_code", {"id"}, OfOne<JoinCodeLabel>},
      {"sketches", "sealed_sketch", {"team_id", "number"}, OfTwo<SketchLabel>},
      {"rescorings", "sealed_digest", {"dataset_id"}, OfOne<RescoringLabel>},
      {"remeasured", "sealed_state", {"team_id"}, OfOne<RemeasuredStateLabel>},
      {"remeasured", "sealed_measurements", {"team_id"}, OfOne<MeasurementsLabel>},
      {"model_runs", "sealed_run", {"dataset_id", "number"}, OfTwo<RunLabel>},
      {"models", "sealed_digest", {"dataset_id", "number"}, OfTwo<ModelLabel>}};
}

absl::Status Reseal(Transaction& transaction, const SealedColumn& sealed, const Vault& vault) {
  std::string where = " WHERE ";
  for (size_t i = 0; i < sealed.keys.size(); ++i)
    absl::StrAppend(&where, i > 0 ? " AND " : "", sealed.keys[i], " = $", i + 1);
  const std::string select = absl::StrCat("SELECT ", sealed.column, " FROM ", sealed.table, where);
  const std::string update = absl::StrCat("UPDATE ", sealed.table, " SET ", sealed.column, " = $",
                                          sealed.keys.size() + 1, where);
  ASSIGN_OR_RETURN(
      const std::vector<SqlRow> all,
      transaction.Select(absl::StrCat("SELECT ", absl::StrJoin(sealed.keys, ", "), " FROM ",
                                      sealed.table, " WHERE ", sealed.column, " IS NOT NULL"),
                         {}));
  for (const SqlRow& keys : all) {
    std::vector<SqlParameter> parameters;
    for (const SqlValue& key : keys) parameters.push_back(AsParameter(key));
    ASSIGN_OR_RETURN(const std::vector<SqlRow> rows, transaction.Select(select, parameters));
    const std::string label = sealed.label(keys);
    ASSIGN_OR_RETURN(const std::string secret, transaction.Unseal(label, rows.at(0)[0]));
    const std::string bytes = vault.Seal(label, secret);
    parameters.emplace_back(Blob{bytes});
    RETURN_IF_ERROR(transaction.Execute(update, parameters));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Rekey(Transaction& transaction, const Vault& vault) {
  for (const SealedColumn& each : SealedColumns())
    RETURN_IF_ERROR(Reseal(transaction, each, vault));
  return absl::OkStatus();
}

}  // namespace holdout
