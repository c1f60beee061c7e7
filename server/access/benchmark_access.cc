#include "server/access/benchmark_access.h"

#include "absl/strings/str_cat.h"
#include "server/access/entries.h"
#include "server/base/wording.h"

namespace holdout {

absl::StatusOr<BenchmarkAccess> RequireBenchmark(Transaction& transaction, const Caller& caller,
                                                 absl::string_view name) {
  ASSIGN_OR_RETURN(std::optional<BenchmarkRecord> benchmark, FindBenchmark(transaction, name));
  std::optional<v1::BenchmarkGrant> grant;
  if (benchmark) {
    ASSIGN_OR_RETURN(grant, FindBenchmarkGrant(transaction, benchmark->id, caller.analyst_id));
  }
  if (grant) {
    v1::BenchmarkGrant limited = WithLimit(*std::move(grant), benchmark->description.rules());
    return BenchmarkAccess{*std::move(benchmark), std::move(limited)};
  }
  if (caller.is_owner) return NoSuch("benchmark", name, "ListBenchmarks");
  return absl::PermissionDeniedError(absl::StrCat("Analyst ", caller.name,
                                                  " has no grant on a benchmark ", Quoted(name),
                                                  ". ⟦ListBenchmarks⟧ shows the granted ones."));
}

v1::BenchmarkGrant WithLimit(v1::BenchmarkGrant grant, const v1::BenchmarkRules& rules) {
  const int64_t surprises = grant.has_max_surprises() ? grant.max_surprises() : rules.surprises();
  if (!grant.analyst().empty())
    grant.set_max_debt(kDebtOfASurprise * static_cast<double>(surprises));
  return grant;
}

v1::Purse ToProto(const Purse& purse) {
  v1::Purse message;
  message.set_debt(purse.debt);
  message.set_scores(purse.scores);
  message.set_surprises(purse.surprises);
  message.set_closed(purse.finals > 0);
  return message;
}

absl::StatusOr<std::optional<State>> LaterPurse(const Context& context, Transaction& transaction,
                                                const BenchmarkRecord& benchmark) {
  ASSIGN_OR_RETURN(const State state, context.remembered->PurseState(benchmark));
  if (state == State()) return std::nullopt;
  ASSIGN_OR_RETURN(const Purse remembered, Purse::Load(state, 1));
  ASSIGN_OR_RETURN(const Purse stored, PurseOf(transaction, benchmark));
  return remembered.IsSpentBeyond(stored) ? std::optional(state) : std::nullopt;
}

absl::Status CheckMayLook(const v1::BenchmarkGrant& grant, const Purse& purse) {
  if (grant.role() == v1::ROLE_READER) {
    return absl::PermissionDeniedError(absl::StrCat(
        grant.analyst(),
        " may only read this benchmark. The board is free, and so is a comparison without ",
        "⟦better_by⟧, ⟦no_worse⟧ and ⟦certify⟧."));
  }
  constexpr const char* kStillFree =
      " Open scores are still free: evaluate with ⟦open_only⟧, or compare without ⟦better_by⟧, "
      "⟦no_worse⟧ and ⟦certify⟧.";
  if (purse.finals > 0) {
    return Refusal(
        absl::StrCat("The final has been run on these rows, so nothing more can be certified.",
                     kStillFree),
        ToProto(purse));
  }
  if (!grant.has_max_debt() || grant.debt() < grant.max_debt()) return absl::OkStatus();
  return Refusal(
      absl::StrFormat("%s has reached its limit: %s and %s have added a debt of %.3g, and it may "
                      "add %.3g. The owner can raise ⟦surprises⟧.%s",
                      grant.analyst(), Count(grant.looks(), "look"),
                      Count(grant.surprises(), "surprise"), grant.debt(), grant.max_debt(),
                      kStillFree),
      grant);
}

}  // namespace holdout
