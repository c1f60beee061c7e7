// Who may use a benchmark, and how much they may spend.

#pragma once

#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/store/benchmarks.h"

namespace holdout {

// A benchmark, with one caller's grant on it.
struct BenchmarkAccess {
  // Whether it is told only what can be counted, because the features are secret.
  bool IsCounted() const {
    return !grant.analyst().empty() && benchmark.description.has_features();
  }
  // Whether the segments and the purse are kept from it, and whether the others' models are too.
  bool IsRival() const { return IsCounted() || grant.role() == v1::ROLE_SUBMITTER; }
  bool SeesOnlyItsOwn() const {
    return IsRival() && grant.role() != v1::ROLE_READER &&
           !benchmark.description.rules().publish_board();
  }

  BenchmarkRecord benchmark;
  v1::BenchmarkGrant grant;  // With its `max_debt`.
};

// For the owner, any benchmark, and NOT_FOUND if there is none. For an analyst, PERMISSION_DENIED
// without a grant, in the same words whether or not the benchmark exists.
absl::StatusOr<BenchmarkAccess> RequireBenchmark(Transaction& transaction, const Caller& caller,
                                                 absl::string_view name);

// Sets `max_debt` by the rules as they are now.
v1::BenchmarkGrant WithLimit(v1::BenchmarkGrant grant, const v1::BenchmarkRules& rules);

v1::Purse ToProto(const Purse& purse);

// OK if the grant may take another look at the sealed rows.
absl::Status CheckMayLook(const v1::BenchmarkGrant& grant, const Purse& purse);

// The purse that the context remembers, if other servers have spent more of it than the store
// knows. It must be called within that memory.
absl::StatusOr<std::optional<State>> LaterPurse(const Context& context, Transaction& transaction,
                                                const BenchmarkRecord& benchmark);

}  // namespace holdout
