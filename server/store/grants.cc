#include "server/store/grants.h"

#include "absl/strings/str_cat.h"

namespace holdout {
namespace {

std::string SelectGrants(absl::string_view rest) {
  return absl::StrCat("SELECT ", kGrantColumns, " FROM ", kGrantTables,
                      " WHERE g.analyst_id = $1 AND d.deleted = 0 ", rest);
}

}  // namespace

absl::StatusOr<GrantRecord> ReadGrant(const SqlRow& row) {
  GrantRecord grant = {row[0].integer, row[1].integer, row[2].integer, row[3].integer,
                       row[4].integer != 0};
  grant.terms.set_analyst(row[5].bytes);
  grant.terms.set_dataset(row[6].bytes);
  v1::Policy& terms = *grant.terms.mutable_policy();
  RETURN_IF_ERROR(Decode(row[7], terms));
  terms.set_other_analysts(!terms.pooled() && row[10].type != SqlValue::Type::kNull);
  absl::StatusOr<Policy> policy = ReadPolicy(grant.terms.policy());
  if (!policy.ok()) return DamagedStore("policy");
  grant.policy = *std::move(policy);
  grant.terms.set_sessions_opened(row[8].integer);
  grant.rho = row[9].real;
  return grant;
}

absl::Status SaveGrant(Transaction& transaction, int64_t analyst_id, int64_t dataset_id,
                       const v1::Policy& policy, double rho) {
  return transaction.Execute(
      "INSERT INTO grants (analyst_id, dataset_id, policy, rho_reserved) VALUES ($1, $2, $3, $4) "
      "ON CONFLICT (analyst_id, dataset_id) DO UPDATE SET policy = $3, rho_reserved = $4",
      {analyst_id, dataset_id, Blob{policy.SerializeAsString()}, rho});
}

absl::StatusOr<double> ReservedRho(Transaction& transaction, int64_t dataset_id) {
  ASSIGN_OR_RETURN(const auto rows,
                   transaction.Select("SELECT sum(rho_reserved) FROM grants WHERE dataset_id = $1",
                                      {dataset_id}));
  return rows[0][0].real;
}

absl::StatusOr<std::vector<GrantRecord>> GrantsOn(Transaction& transaction, int64_t dataset_id) {
  return transaction.All(ReadGrant,
                         absl::StrCat("SELECT ", kGrantColumns, " FROM ", kGrantTables,
                                      " WHERE d.id = $1 ORDER BY g.id"),
                         {dataset_id});
}

absl::StatusOr<std::optional<GrantRecord>> FindGrant(Transaction& transaction, int64_t analyst_id,
                                                     absl::string_view dataset) {
  return transaction.First(ReadGrant, SelectGrants("AND d.name = $2"), {analyst_id, dataset});
}

absl::StatusOr<std::vector<GrantRecord>> GrantsOf(Transaction& transaction, int64_t analyst_id) {
  return transaction.All(ReadGrant, SelectGrants("ORDER BY d.name"), {analyst_id});
}

}  // namespace holdout
