// Long lists, a page at a time.

#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/store/drafts.h"
#include "server/store/format.h"
#include "server/store/ledger.h"

namespace holdout {

// A page ends once it has grown past this, which keeps it under gRPC's usual limit of 4 MiB.
inline constexpr size_t kPageBytes = size_t{1} << 20;
static_assert(kPageBytes < kLedgerPageBytes,
              "or a short page from the store would look like the last");

inline absl::Status BadPageToken(absl::string_view token) {
  return Invalid("%s is not a page token from this server.", Quoted(token));
}

// For a token that is a position, in digits. The empty one is 0.
inline absl::StatusOr<int64_t> ParsePageToken(absl::string_view token) {
  int64_t position = 0;
  if (token.empty() || (absl::SimpleAtoi(token, &position) && position >= 0)) return position;
  return BadPageToken(token);
}

// For records that are never removed, whose token is the `id` of the last one sent. `add` puts a
// record in the response, and returns the bytes that it took or an error.
template <typename Record, typename Add, typename Response>
absl::Status FillPage(const std::vector<Record>& records, const std::string& token,
                      Response& response, Add add) {
  auto next = records.begin();
  if (!token.empty()) {
    next = std::find_if(next, records.end(),
                        [&](const Record& record) { return absl::StrCat(record.id) == token; });
    if (next == records.end()) return BadPageToken(token);
    ++next;
  }
  for (size_t bytes = 0; next != records.end() && bytes < kPageBytes; ++next) {
    ASSIGN_OR_RETURN(const size_t added, absl::StatusOr<size_t>(add(*next)));
    bytes += added;
  }
  if (next != records.end()) response.set_next_page_token(absl::StrCat(std::prev(next)->id));
  return absl::OkStatus();
}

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

// One part of a stored file. The token names the file too, so that a download never mixes two
// versions.
template <typename Response>
absl::Status ReadPageOfFile(Transaction& transaction, int64_t dataset_id, int64_t file,
                            absl::string_view page_token, Response& response) {
  ASSIGN_OR_RETURN(const int64_t place, ParsePageToken(page_token));
  const int64_t part = place == 0 ? 0 : place - ColumnIndex(file, 0);
  if (part < 0)
    return absl::FailedPreconditionError("The file has just been replaced. Start again.");
  ASSIGN_OR_RETURN(*response.mutable_data(), ReadFilePart(transaction, dataset_id, file, part));
  if (response.data().size() == kPartBytes)
    response.set_next_page_token(absl::StrCat(ColumnIndex(file, part + 1)));
  return absl::OkStatus();
}

}  // namespace holdout
