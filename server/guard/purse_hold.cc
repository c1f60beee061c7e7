#include "server/guard/purse_hold.h"

#include "server/access/entries.h"
#include "server/store/datasets.h"
#include "server/store/ledger.h"

namespace holdout {

absl::Status PurseHold::Read(Transaction& transaction) {
  ASSIGN_OR_RETURN(BenchmarkAccess access,
                   RequireBenchmark(transaction, caller_, benchmark_.description.name()));
  if (access.benchmark.id != benchmark_.id) return DatasetDeleted();
  if (access.benchmark.description.edition() != benchmark_.description.edition())
    return JustRevised();
  grant_ = std::move(access.grant);
  entry_ = NewEntry(v1::EVENT_EVALUATED);
  entry_.set_purse_id(benchmark_.purse_id);
  ASSIGN_OR_RETURN(const std::optional<State> carried,
                   LaterPurse(context_, transaction, benchmark_));
  if (carried) entry_.set_carried_purse(carried->bytes);
  ASSIGN_OR_RETURN(memory_.state,
                   carried ? *carried : PurseState(transaction, benchmark_.purse_id));
  ASSIGN_OR_RETURN(purse_,
                   Purse::Load(memory_.state, 1 - benchmark_.description.rules().confidence()));
  return absl::OkStatus();
}

absl::StatusOr<Released> PurseHold::Take(const Look& look) {
  const Policy policy = {.mechanism = FindMechanism("audit"),
                         .confidence = benchmark_.description.rules().confidence()};
  ASSIGN_OR_RETURN(const Released released, Release(policy, look, memory_, context_.noise));
  const double debt_before = purse_.debt;
  ASSIGN_OR_RETURN(purse_, Purse::Load(memory_.state, policy.Beta()));
  grant_.set_debt(grant_.debt() + (purse_.debt - debt_before));
  return released;
}

void PurseHold::Record(const Finding& finding, v1::Look kept) {
  grant_.set_looks(grant_.looks() + 1);
  grant_.set_surprises(grant_.surprises() + (finding.kind == Finding::Kind::kSurprise ? 1 : 0));
  kept.set_finding(static_cast<v1::Finding>(finding.kind));
  kept.set_doublings(finding.doublings);
  kept.set_shift(finding.shift);
  kept.set_chance(finding.chance);
  kept.set_debt(purse_.debt);
  *entry_.add_looks() = std::move(kept);
}

void PurseHold::CountModel(const std::string& name) {
  entry_.set_model(name);
  grant_.set_models(grant_.models() + 1);
}

void PurseHold::Close() {
  if (purse_.finals > 0) return;
  const Finding last = {Finding::Kind::kFinal};
  purse_ = purse_.After(last);
  memory_.state = purse_.Saved();
  Record(last, {});
}

absl::Status PurseHold::Save(Transaction& transaction) {
  if (entry_.looks().empty() && entry_.model().empty()) return absl::OkStatus();
  RETURN_IF_ERROR(SavePurse(transaction, benchmark_.purse_id, memory_.state));
  RETURN_IF_ERROR(context_.remembered->SavePurse(benchmark_, memory_.state));
  RETURN_IF_ERROR(SaveBenchmarkGrant(transaction, benchmark_.id, caller_.analyst_id, grant_));
  entry_.set_price(looks());
  return AppendToLedger(transaction, entry_);
}

v1::LedgerEntry PurseHold::NewEntry(v1::Event event) const {
  return holdout::NewEntry(context_, event, benchmark_.description.name(), caller_.name);
}

absl::Status JustRevised() {
  return absl::UnavailableError(
      "The owner has just revised the benchmark. Send the request again.");
}

}  // namespace holdout
