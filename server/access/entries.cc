#include "server/access/entries.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "server/access/timestamp.h"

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
  status.SetPayload("type.googleapis.com/" + limit.GetTypeName(),
                    absl::Cord(limit.SerializeAsString()));
  return status;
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
  entry.set_reason(std::string(failure.message()));
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    *entry.mutable_time() = ToTimestamp(context.now());
    return AppendToLedger(transaction, entry);
  }));
  return failure;
}

}  // namespace holdout
