// Making ledger entries and refusals, and reading the entries back.

#pragma once

#include <string>
#include <vector>

#include "holdout/v1/ledger.pb.h"
#include "server/access/context.h"
#include "server/access/requests.h"
#include "server/store/ledger.h"

namespace holdout {

google::protobuf::Timestamp ToTimestamp(absl::Time time);

// An entry stamped with the present time. Either name may be empty.
v1::LedgerEntry NewEntry(const Context& context, v1::Event event, const std::string& dataset,
                         const std::string& analyst);

// RESOURCE_EXHAUSTED, with the limit that was met as a payload under its type URL.
absl::Status Refusal(const std::string& message, const google::protobuf::Message& limit);

// Gate::MayRecord, for such entries of this analyst on this dataset.
std::optional<int64_t> MayRecord(const Context& context, const v1::LedgerEntry& entry);

// Returns `failure`, after adding it to the ledger if it is a refusal, and not one of a flood. The
// transaction that met the refusal was rolled back, so this takes one of its own. `entry` says who
// asked for what.
absl::Status NoteIfRefused(const Context& context, v1::LedgerEntry entry,
                           const absl::Status& failure);

// Moves records into a response's `entries` until the page is full, and sets `next_page_token` to
// the `position` of the last one if more may follow.
template <typename Response, typename Position>
Response ToPage(std::vector<LedgerRecord>&& records, Position position) {
  Response page;
  size_t bytes = 0;
  for (LedgerRecord& record : records) {
    bytes += record.entry.ByteSizeLong();
    const v1::LedgerEntry& entry = *page.add_entries() = std::move(record.entry);
    if (bytes > kPageBytes || page.entries_size() == kLedgerPageSize) {
      page.set_next_page_token(std::to_string(position(entry)));
      break;
    }
  }
  return page;
}

}  // namespace holdout
