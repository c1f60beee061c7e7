#include "server/store/ledger.h"

#include "absl/strings/str_cat.h"

namespace holdout {
namespace {

// Of the entries that `condition` selects and limits, those of one page.
std::string SelectEntries(absl::string_view condition) {
  return absl::StrCat(
      "SELECT sequence, entry, request_digest FROM ledger WHERE sequence IN (SELECT sequence FROM "
      "(SELECT sequence, sum(size) OVER (ORDER BY sequence) - size AS earlier FROM "
      "(SELECT sequence, length(entry) AS size FROM ledger WHERE ",
      condition, ") AS sized) AS summed WHERE earlier <= ", kLedgerPageBytes,
      ") ORDER BY sequence");
}

// No request id holds a tab.
std::string AbandonedKey(absl::string_view request_id) { return absl::StrCat("\t", request_id); }

absl::StatusOr<LedgerRecord> ReadEntry(const SqlRow& row) {
  LedgerRecord record = {.request_digest = row[2].bytes};
  RETURN_IF_ERROR(Decode(row[1], record.entry));
  record.entry.set_sequence(row[0].integer);
  return record;
}

}  // namespace

absl::Status AppendToLedger(Transaction& transaction, const v1::LedgerEntry& entry,
                            absl::string_view request_digest) {
  if (entry.dataset_id() == 0 && !entry.dataset().empty()) {
    ASSIGN_OR_RETURN(const auto rows,
                     transaction.Select("SELECT id FROM datasets WHERE name = $1 AND deleted = 0",
                                        {entry.dataset()}));
    if (!rows.empty()) {
      v1::LedgerEntry numbered = entry;
      numbered.set_dataset_id(rows[0][0].integer);
      return AppendToLedger(transaction, numbered, request_digest);
    }
  }
  const bool answered = entry.event() == v1::EVENT_ANSWERED;
  const bool findable =
      (answered || entry.event() == v1::EVENT_ABANDONED) && !entry.request_id().empty();
  const std::string key = answered ? entry.request_id() : AbandonedKey(entry.request_id());
  return transaction.Execute(
      "INSERT INTO ledger (dataset, analyst, session_id, answers_used, request_id, request_digest, "
      "entry) VALUES ($1, $2, $3, $4, $5, $6, $7)",
      {entry.dataset(), entry.analyst(), entry.session_id(),
       answered ? SqlParameter(entry.budget().answers_used()) : SqlParameter(),
       findable ? SqlParameter(key) : SqlParameter(),
       answered || findable ? SqlParameter(Blob{request_digest}) : SqlParameter(),
       Blob{entry.SerializeAsString()}});
}

absl::StatusOr<std::optional<LedgerRecord>> FindRequest(Transaction& transaction,
                                                        absl::string_view session_id,
                                                        absl::string_view request_id,
                                                        absl::string_view digest) {
  // Given both keys in one condition, PostgreSQL reads all of the session's entries.
  constexpr absl::string_view kSelect =
      "SELECT sequence, CASE WHEN request_digest = $3 THEN entry END, request_digest FROM ledger "
      "WHERE session_id = $1 AND request_id = ";
  ASSIGN_OR_RETURN(
      std::vector<LedgerRecord> found,
      transaction.All(ReadEntry, absl::StrCat(kSelect, "$2 UNION ALL ", kSelect, "$4"),
                      {session_id, request_id, Blob{digest}, AbandonedKey(request_id)}));
  if (found.empty()) return std::nullopt;
  const bool first_is_latest = found.front().entry.sequence() > found.back().entry.sequence();
  return std::move(first_is_latest ? found.front() : found.back());
}

absl::StatusOr<std::vector<LedgerRecord>> LedgerAfter(Transaction& transaction,
                                                      const LedgerFilter& filter,
                                                      int64_t sequence) {
  return transaction.All(
      ReadEntry,
      SelectEntries("sequence > $1 AND $2 IN ('', dataset) AND $3 IN ('', analyst) "
                    "AND $4 IN ('', session_id) ORDER BY sequence LIMIT $5"),
      {sequence, filter.dataset, filter.analyst, filter.session_id, kLedgerPageSize});
}

absl::StatusOr<std::vector<LedgerRecord>> AnsweredAfter(Transaction& transaction,
                                                        absl::string_view session_id,
                                                        int64_t answers_used, int64_t most) {
  return transaction.All(
      ReadEntry,
      SelectEntries("session_id = $1 AND answers_used > $2 ORDER BY answers_used LIMIT $3"),
      {session_id, answers_used, most});
}

}  // namespace holdout
