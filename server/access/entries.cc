#include "server/access/entries.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "server/access/names.h"
#include "server/access/timestamp.h"
#include "server/access/tokens.h"
#include "server/base/problem.h"
#include "server/store/drafts.h"
#include "server/wire/terms.h"

namespace holdout {

v1::LedgerEntry NewEntry(const Context& context, v1::Event event, const std::string& dataset,
                         const std::string& analyst) {
  v1::LedgerEntry entry;
  *entry.mutable_time() = ToTimestamp(context.now());
  entry.set_event(event);
  entry.set_dataset(dataset);
  entry.set_analyst(analyst);
  return entry;
}

absl::Status Refusal(const std::string& message, const google::protobuf::Message& limit) {
  absl::Status status = absl::ResourceExhaustedError(message);
  // Clang and GCC give different symbols to the Cord constructor that takes a temporary string.
  const std::string bytes = limit.SerializeAsString();
  status.SetPayload(absl::StrCat("type.googleapis.com/", limit.GetTypeName()), absl::Cord(bytes));
  return Because(kLimitReached, {}, status);
}

absl::Status NoSuch(absl::string_view kind, absl::string_view name, absl::string_view lister) {
  return Because(kNoSuchName, {{"kind", std::string(kind)}, {"name", Excerpt(name, 100)}},
                 absl::NotFoundError(absl::StrFormat("There is no %s %s. %s shows them all.", kind,
                                                     Quoted(name), Marked(lister))));
}

absl::Status NameTaken(absl::string_view name, const std::string& message) {
  return Because(kNameTaken, {{"name", std::string(name)}}, absl::AlreadyExistsError(message));
}

absl::Status RequestIdReused(const std::string& request_id) {
  return Because(
      kRequestIdReused, {{"request_id", request_id}},
      absl::AlreadyExistsError(absl::StrFormat(
          "Request id %s was used for another request. Use a new one.", Quoted(request_id))));
}

absl::StatusOr<std::string> IssueToken(const Context& context, Transaction& transaction,
                                       const AnalystRecord& analyst, const std::string& competition,
                                       std::string token) {
  if (token.empty()) token = NewToken(context.random);
  RETURN_IF_ERROR(SetTokenHash(transaction, analyst.id, HashToken(token)));
  RETURN_IF_ERROR(AppendToLedger(
      transaction, NewEntry(context, v1::EVENT_TOKEN_ISSUED, competition, analyst.name)));
  return token;
}

absl::StatusOr<AnalystRecord> RegisterAnalyst(const Context& context, Transaction& transaction,
                                              const std::string& name) {
  RETURN_IF_ERROR(CheckName("an analyst", name));
  ASSIGN_OR_RETURN(const auto existing, FindAnalyst(transaction, name));
  if (!existing) return InsertAnalyst(transaction, name, context.now());
  return NameTaken(name, absl::StrFormat("There is an analyst %s already. ⟦AddGrant⟧ gives it "
                                         "another dataset, and ⟦ReplaceToken⟧ a new token.",
                                         name));
}

absl::Status RecordChange(const Context& context, Transaction& transaction,
                          const std::string& dataset, const std::string& analyst,
                          const std::string& what) {
  v1::LedgerEntry entry = NewEntry(context, v1::EVENT_CHANGED, dataset, analyst);
  entry.set_reason(what);
  return AppendToLedger(transaction, entry);
}

absl::StatusOr<Warnings> EraseRows(const Context& context, v1::Event event, const std::string& name,
                                   absl::FunctionRef<absl::StatusOr<int64_t>(Transaction&)> find) {
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const int64_t id, find(transaction));
    RETURN_IF_ERROR(AppendToLedger(transaction, NewEntry(context, event, name, "")));
    return EraseDataset(transaction, id);
  }));
  RETURN_IF_ERROR(context.tables.DropDeleted());
  RETURN_IF_ERROR(SweepLooseParts(context.store));
  ASSIGN_OR_RETURN(const bool scrubbed, context.store.Scrub());
  if (scrubbed) return Warnings();
  return Warnings{
      "it is deleted, but its encrypted rows are still on the disk, as a backup or another reader "
      "is using them. The server erases them once that has ended."};
}

std::optional<int64_t> MayRecord(const Context& context, const v1::LedgerEntry& entry) {
  return context.gate.MayRecord(
      absl::StrCat(entry.event(), " ", entry.dataset(), " ", entry.analyst()), context.now());
}

absl::Status RecordIfRefused(const Context& context, v1::LedgerEntry entry,
                             const absl::Status& failure) {
  if (!absl::IsResourceExhausted(failure)) return failure;
  const std::optional<int64_t> left_out = MayRecord(context, entry);
  if (!left_out) return failure;
  entry.set_refusals_left_out(*left_out);
  entry.set_event(v1::EVENT_REFUSED);
  entry.set_reason(Worded(failure.message()));
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    *entry.mutable_time() = ToTimestamp(context.now());
    return AppendToLedger(transaction, entry);
  }));
  return failure;
}

}  // namespace holdout
