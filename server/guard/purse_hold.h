// A benchmark's purse and one caller's grant, from their reading to the commit of the same
// transaction. It must be used within the context's RowMemory.

#pragma once

#include <optional>

#include "server/access/benchmark_access.h"
#include "server/access/context.h"

namespace holdout {

class PurseHold {
 public:
  PurseHold(const Context& context, const Caller& caller, const BenchmarkRecord& benchmark)
      : context_(context), caller_(caller), benchmark_(benchmark) {}

  // It is UNAVAILABLE if the benchmark has gone on to another edition.
  absl::Status Read(Transaction& transaction);

  const Purse& purse() const { return purse_; }
  const v1::BenchmarkGrant& grant() const { return grant_; }
  int64_t looks() const { return entry_.looks_size(); }
  absl::Status MayLook() const { return CheckMayLook(grant_, purse_); }

  // The charge is what the mechanism takes from the purse. Unless the reply was foregone, Record
  // must follow, with what the ledger is to keep of it.
  absl::StatusOr<Released> Take(const Look& look);
  void Record(const Finding& finding, v1::Look kept);

  void CountModel(const std::string& name);
  // As a final does, so that no benchmark on these rows can certify more.
  void Close();

  // Stores the purse, the grant and the ledger's entry, if there is anything to store.
  absl::Status Save(Transaction& transaction);

  v1::LedgerEntry NewEntry(v1::Event event) const;

 private:
  const Context& context_;
  const Caller& caller_;
  const BenchmarkRecord& benchmark_;
  v1::BenchmarkGrant grant_;
  Memory memory_;
  Purse purse_;
  v1::LedgerEntry entry_;
};

// UNAVAILABLE, for a request that was made for an earlier edition.
absl::Status JustRevised();

}  // namespace holdout
