#include "server/admin/verify_purses.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"

namespace holdout {
namespace {

// Another machine's mathematical functions may differ in the last bits.
bool SameDebt(double a, double b) { return std::abs(a - b) <= 1e-9 * (1 + std::abs(a)); }

}  // namespace

void PurseChecker::Replay(const v1::LedgerEntry& entry) {
  const int64_t purse_id = entry.purse_id() != 0 ? entry.purse_id() : entry.dataset_id();
  if (!entry.carried_purse().empty())
    looks_[purse_id].push_back({entry.sequence(), "", {}, 0, 0, entry.carried_purse()});
  for (const v1::Look& look : entry.looks()) {
    const Finding finding = {static_cast<Finding::Kind>(look.finding()), look.doublings(),
                             look.shift(), look.chance()};
    looks_[purse_id].push_back(
        {entry.sequence(), entry.analyst(), finding, look.debt(), entry.dataset_id()});
  }
}

absl::Status PurseChecker::Check(Transaction& transaction, const BenchmarkRecord& benchmark,
                                 std::vector<std::string>& problems) {
  const std::string& name = benchmark.description.name();
  Purse purse = Purse::Holding(1 - benchmark.description.rules().confidence());
  std::map<std::string, double> debts;
  for (const KeptLook& look : looks_[benchmark.purse_id]) {
    if (!look.carried.empty()) {
      ASSIGN_OR_RETURN(const Purse carried, Purse::Load({Purse::kVersion, look.carried}, 1));
      if (!carried.IsSpentBeyond(purse))
        problems.push_back(absl::StrCat("Entry ", look.entry, " gives some of a purse back."));
      purse = carried;
      continue;
    }
    if (purse.finals > 0 && look.finding.kind != Finding::Kind::kFinal)
      problems.push_back(absl::StrCat("Entry ", look.entry, " has a look after the final."));
    const Purse next = purse.After(look.finding);
    if (look.benchmark_id == benchmark.id) debts[look.analyst] += next.debt - purse.debt;
    purse = next;
    if (SameDebt(purse.debt, look.debt)) continue;
    problems.push_back(absl::StrFormat("Entry %d has a debt of %.9g, but its looks give %.9g.",
                                       look.entry, look.debt, purse.debt));
  }
  ASSIGN_OR_RETURN(const Purse stored, PurseOf(transaction, benchmark));
  if (!SameDebt(stored.debt, purse.debt) || stored.scores != purse.scores ||
      stored.streak != purse.streak || stored.finals != purse.finals) {
    problems.push_back(absl::StrFormat(
        "The purse of %s has a debt of %.9g after %d scores, but the ledger gives %.9g after %d.",
        name, stored.debt, stored.scores + stored.finals, purse.debt, purse.scores + purse.finals));
  }
  ASSIGN_OR_RETURN(const auto grants, BenchmarkGrants(transaction, benchmark.id));
  for (const v1::BenchmarkGrant& grant : grants) {
    if (SameDebt(grant.debt(), debts[grant.analyst()])) continue;
    problems.push_back(
        absl::StrFormat("The grant of %s on %s has a debt of %.9g, but the ledger gives %.9g.",
                        grant.analyst().empty() ? "the owner" : grant.analyst(), name, grant.debt(),
                        debts[grant.analyst()]));
  }
  return absl::OkStatus();
}

}  // namespace holdout
