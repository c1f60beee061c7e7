// Ledger entries, the refusals that make them, and the steps that several jobs record alike.

#pragma once

#include <string>
#include <vector>

#include "holdout/v1/ledger.pb.h"
#include "server/access/context.h"
#include "server/base/wording.h"
#include "server/store/analysts.h"
#include "server/store/ledger.h"

namespace holdout {

// An entry stamped with the present time. Either name may be empty.
v1::LedgerEntry NewEntry(const Context& context, v1::Event event, const std::string& dataset,
                         const std::string& analyst);

// RESOURCE_EXHAUSTED, with the limit that was met as a payload under its type URL.
absl::Status Refusal(const std::string& message, const google::protobuf::Message& limit);

// NOT_FOUND and ALREADY_EXISTS, with their reasons. `lister` is the term of the call that lists
// all.
absl::Status NoSuch(absl::string_view kind, absl::string_view name, absl::string_view lister);
absl::Status NameTaken(absl::string_view name, const std::string& message);

absl::Status RequestIdReused(const std::string& request_id);

// Returns the analyst's new token, which ends any earlier one, and puts that in the ledger.
absl::StatusOr<std::string> IssueToken(const Context& context, Transaction& transaction,
                                       const AnalystRecord& analyst,
                                       const std::string& competition = "", std::string token = "");

// Registers an analyst that has no token yet, or is ALREADY_EXISTS.
absl::StatusOr<AnalystRecord> RegisterAnalyst(const Context& context, Transaction& transaction,
                                              const std::string& name);

// Puts a change by the owner in the ledger. `what` says what it was, in a sentence.
absl::Status RecordChange(const Context& context, Transaction& transaction,
                          const std::string& dataset, const std::string& analyst,
                          const std::string& what);

// Erases the rows of the dataset, competition or benchmark `name`, whose id `find` gives.
absl::StatusOr<Warnings> EraseRows(const Context& context, v1::Event event, const std::string& name,
                                   absl::FunctionRef<absl::StatusOr<int64_t>(Transaction&)> find);

// Gate::MayRecord, for such entries of this analyst on this dataset.
std::optional<int64_t> MayRecord(const Context& context, const v1::LedgerEntry& entry);

// Returns `failure`, after adding it to the ledger if it is a refusal, and not one of a flood. The
// transaction that met the refusal was rolled back, so this takes one of its own. `entry` says who
// asked for what.
absl::Status RecordIfRefused(const Context& context, v1::LedgerEntry entry,
                             const absl::Status& failure);

}  // namespace holdout
