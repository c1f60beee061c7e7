#include "server/access/audit.h"

#include <google/protobuf/util/time_util.h>

#include "absl/strings/cord.h"

namespace holdout {

google::protobuf::Timestamp ToTimestamp(absl::Time time) {
  return google::protobuf::util::TimeUtil::MicrosecondsToTimestamp(absl::ToUnixMicros(time));
}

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

absl::Status NoteIfRefused(const Context& context, v1::LedgerEntry entry,
                           const absl::Status& failure) {
  if (!absl::IsResourceExhausted(failure)) return failure;
  entry.set_event(v1::EVENT_REFUSED);
  entry.set_reason(std::string(failure.message()));
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    *entry.mutable_time() = ToTimestamp(context.now());
    return AppendToLedger(transaction, entry);
  }));
  return failure;
}

}  // namespace holdout
