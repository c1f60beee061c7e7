#include "server/store/drafts.h"

#include <utility>

#include "absl/hash/hash.h"
#include "server/store/format.h"
#include "server/store/tables.h"

namespace holdout {
namespace {

constexpr size_t kBytesInATransaction = 2 * kPartBytes;
constexpr size_t kMostTransactionsAhead = 6;  // That is how far the caller may outrun the disk.
constexpr int64_t kWholeDataset = 0;          // As the number of a loose file.

template <typename Cell>
absl::string_view BytesIn(const LongVector<Cell>& cells) {
  return {reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(Cell)};
}

absl::string_view StoredBytes(const Table& table, size_t column) {
  return table.WidthOf(column) == Width::kFloat64 ? BytesIn(table.columns[column])
                                                  : BytesIn(table.narrow[column].bytes);
}

Pieces Joined(const TextColumn& texts) {
  return [&texts, row = size_t{0}]() mutable {
    std::string piece;
    for (; row < texts.size() && piece.size() < kPartBytes; ++row)
      absl::StrAppend(&piece, row == 0 ? "" : kTextSeparator, texts[row]);
    return piece;
  };
}

absl::Status MarkLoose(Transaction& transaction, int64_t dataset_id, int64_t file, int64_t since) {
  return transaction.Execute(
      "INSERT INTO loose_files (dataset_id, file, since) VALUES ($1, $2, $3) "
      "ON CONFLICT (dataset_id, file) DO UPDATE SET since = $3",
      {dataset_id, file, since});
}

absl::Status Unmark(Transaction& transaction, int64_t dataset_id, int64_t file) {
  return transaction.Execute("DELETE FROM loose_files WHERE dataset_id = $1 AND file = $2",
                             {dataset_id, file});
}

// Whether anything was left to erase.
absl::StatusOr<bool> EraseSomeParts(Transaction& transaction, int64_t before) {
  ASSIGN_OR_RETURN(
      const auto loose,
      transaction.Select("UPDATE loose_files SET since = 0 WHERE (dataset_id, file) IN "
                         "(SELECT dataset_id, file FROM loose_files WHERE since <= $1 "
                         "LIMIT 1) RETURNING dataset_id, file",
                         {before}));
  if (loose.empty()) return false;
  const int64_t id = loose[0][0].integer;
  const int64_t file = loose[0][1].integer;
  const int64_t end = file == kWholeDataset ? INT64_MAX : ColumnIndex(file + 1, kTextsColumn);
  ASSIGN_OR_RETURN(
      const auto parts,
      transaction.Select("SELECT column_index, part, length(sealed_bytes) FROM column_parts WHERE "
                         "dataset_id = $1 AND column_index >= $2 AND column_index < $3 LIMIT 256",
                         {id, ColumnIndex(file, kTextsColumn), end}));
  size_t bytes = 0;
  for (const SqlRow& part : parts) {
    if (bytes >= kPartBytes) return true;  // Overwriting them takes room in the log.
    bytes += part[2].integer;
    RETURN_IF_ERROR(transaction.Execute(
        "DELETE FROM column_parts WHERE dataset_id = $1 AND column_index = $2 AND part = $3",
        {id, part[0].integer, part[1].integer}));
  }
  if (parts.size() < 256) RETURN_IF_ERROR(Unmark(transaction, id, file));
  return true;
}

}  // namespace

// If this fails, a later sweep does it.
Draft::~Draft() {
  if (!writing_.empty()) writing_.back().wait();
  if (!place_.file) return;
  const SqlParameter key[] = {place_.dataset_id, *place_.file};  // NOLINT(*-avoid-c-arrays)
  const auto loose = store_.Read([&](Transaction& transaction) {
    return transaction.Select("SELECT 1 FROM loose_files WHERE dataset_id = $1 AND file = $2", key);
  });
  if (!loose.ok() || loose->empty()) return;
  const absl::Status dropped = store_.Write([&](Transaction& transaction) {
    return transaction.Execute(
        "UPDATE loose_files SET since = 0 WHERE dataset_id = $1 AND file = $2", key);
  });
  if (dropped.ok()) SweepLooseParts(store_).IgnoreError();
}

absl::Status Draft::AddRows(const Table& table, const std::optional<Ids>& ids) {
  for (int64_t column = 0; column < std::ssize(table.columns); ++column) {
    const absl::string_view rest =
        StoredBytes(table, column).substr(next_parts_[column] * kPartBytes);
    RETURN_IF_ERROR(AddColumn(column, PiecesOf(rest)));
  }
  if (ids) RETURN_IF_ERROR(AddColumn(kIdsColumn, Joined(ids->all())));
  if (table.texts.size() > 0) RETURN_IF_ERROR(AddColumn(kTextsColumn, Joined(table.texts)));
  return Finish();
}

absl::Status Draft::AddStart(int64_t column, const Column& cells) {
  const absl::string_view bytes = BytesIn(cells);
  for (size_t at = next_parts_[column] * kPartBytes; at + kPartBytes <= bytes.size();
       at += kPartBytes) {
    starts_[column].push_back(absl::HashOf(bytes.substr(at, kPartBytes)));
    RETURN_IF_ERROR(AddPart(column, std::string(bytes.substr(at, kPartBytes))));
  }
  return absl::OkStatus();
}

bool Draft::IsStartOf(const Table& table) const {
  for (const auto& [column, hashes] : starts_) {
    absl::string_view bytes = column < std::ssize(table.columns) ? StoredBytes(table, column) : "";
    for (const size_t hash : hashes) {
      if (bytes.size() < kPartBytes || absl::HashOf(bytes.substr(0, kPartBytes)) != hash)
        return false;
      bytes.remove_prefix(kPartBytes);
    }
  }
  return true;
}

absl::Status Draft::AddTable(const Secret<Table>& table) { return AddTable(Reveal(table)); }

absl::Status Draft::AddTable(const SecretTable& table) {
  return AddRows(Reveal(table.cells), table.ids);
}

absl::Status Draft::AddBytes(absl::string_view bytes) { return AddBytes(PiecesOf(bytes)); }

absl::Status Draft::AddBytes(const Pieces& pieces) {
  RETURN_IF_ERROR(AddColumn(0, pieces));
  return Finish();
}

absl::Status Draft::AddColumn(int64_t column, const Pieces& pieces) {
  const Pieces parts = Evenly([&] { return pieces(); }, kPartBytes);
  for (bool whole = true; whole;) {
    ASSIGN_OR_RETURN(std::string bytes, parts());
    whole = bytes.size() == kPartBytes;
    RETURN_IF_ERROR(AddPart(column, std::move(bytes)));
  }
  return absl::OkStatus();
}

absl::Status Draft::AddPart(int64_t column, std::string bytes) {
  held_bytes_ += bytes.size();
  held_.push_back({column, next_parts_[column]++, std::move(bytes)});
  const auto require_room = [&] {
    return store_.RequireRoom(
        static_cast<int64_t>(held_bytes_ + writing_.size() * kBytesInATransaction));
  };
  if (!require_room().ok()) {  // Some of what is under way may have been counted twice.
    RETURN_IF_ERROR(AwaitWriting());
    RETURN_IF_ERROR(require_room());
  }
  return held_bytes_ >= kBytesInATransaction ? Flush() : absl::OkStatus();
}

absl::Status Draft::AddWhileReading(const Pieces& bytes,
                                    absl::FunctionRef<absl::Status(const Pieces&)> read) {
  const Pieces parts = Evenly(bytes, kPartBytes);
  absl::Status kept;
  bool whole = false;
  const Pieces keeping = [&]() -> absl::StatusOr<std::string> {
    if (whole || !kept.ok()) return kept.ok() ? absl::StatusOr<std::string>("") : kept;
    absl::StatusOr<std::string> part = parts();
    kept = part.ok() ? AddPart(*part) : part.status();
    if (!kept.ok()) return kept;
    whole = part->size() < kPartBytes;
    return part;
  };
  const absl::Status outcome = read(keeping);
  RETURN_IF_ERROR(kept);
  RETURN_IF_ERROR(outcome);
  RETURN_IF_ERROR(Drain(keeping));
  return Finish();
}

absl::Status Draft::Finish() {
  if (place_.file && !held_.empty()) RETURN_IF_ERROR(Flush());
  return AwaitWriting();
}

absl::Status Draft::AwaitWriting(size_t left) {
  for (; writing_.size() > left; writing_.pop_front()) RETURN_IF_ERROR(writing_.front().get());
  return absl::OkStatus();
}

// Another thread encrypts these parts while those before them are being written.
absl::Status Draft::Flush() {
  const auto write = [this](const std::vector<HeldPart>& sealed) {
    return store_.WriteWithin(
        DatasetScope(place_.dataset_id), [&](Transaction& transaction) -> absl::StatusOr<Place> {
          ASSIGN_OR_RETURN(const Place place, Claim(transaction));
          if (!vault_) vault_ = transaction.vault();
          RETURN_IF_ERROR(Insert(transaction, sealed, place));
          RETURN_IF_ERROR(MarkLoose(transaction, place.dataset_id, *place.file,
                                    absl::ToUnixMicros(absl::Now())));
          return place;
        });
  };
  if (!place_.file) {
    ASSIGN_OR_RETURN(place_, write({}));
  }
  RETURN_IF_ERROR(AwaitWriting(kMostTransactionsAhead - 1));
  held_bytes_ = 0;
  writing_.emplace_back(std::async(
      std::launch::async,
      [this, write, parts = std::exchange(held_, {}),
       before = writing_.empty() ? std::shared_future<absl::Status>() : writing_.back()]() mutable {
        const std::vector<HeldPart> sealed = Sealed(std::move(parts), *vault_, place_);
        if (before.valid()) RETURN_IF_ERROR(absl::Status(std::exchange(before, {}).get()));
        return write(sealed).status();
      }));
  return absl::OkStatus();
}

// A new place, or the draft's own if no one has swept it away.
absl::StatusOr<Draft::Place> Draft::Claim(Transaction& transaction) const {
  Place place = place_;
  if (place.file) {
    ASSIGN_OR_RETURN(const auto loose,
                     transaction.Select("SELECT 1 FROM loose_files WHERE dataset_id = $1 AND "
                                        "file = $2 AND since > 0",
                                        {place.dataset_id, *place.file}));
    if (loose.empty())
      return absl::UnavailableError("What had been stored of the file is gone. Send it again.");
  } else if (dataset_) {
    ASSIGN_OR_RETURN(place.dataset_id, InsertHiddenDataset(transaction, *dataset_));
    place.file = kWholeDataset;
  } else {
    ASSIGN_OR_RETURN(place.file, NextFileNumber(transaction, place.dataset_id));
  }
  return place;
}

std::vector<Draft::HeldPart> Draft::Sealed(std::vector<HeldPart> parts, const Vault& vault,
                                           Place place) {
  for (HeldPart& each : parts) {
    each.bytes = vault.Seal(
        PartLabel(place.dataset_id, ColumnIndex(*place.file, each.column), each.part), each.bytes);
  }
  return parts;
}

absl::Status Draft::Insert(Transaction& transaction, const std::vector<HeldPart>& sealed,
                           Place place) {
  for (const HeldPart& each : sealed) {
    RETURN_IF_ERROR(transaction.Execute(
        "INSERT INTO column_parts (dataset_id, column_index, part, sealed_bytes) "
        "VALUES ($1, $2, $3, $4)",
        {place.dataset_id, ColumnIndex(*place.file, each.column), each.part, Blob{each.bytes}}));
  }
  return absl::OkStatus();
}

absl::StatusOr<int64_t> Draft::Publish(Transaction& transaction) const {
  ASSIGN_OR_RETURN(const Place place, Claim(transaction));
  RETURN_IF_ERROR(Insert(transaction, Sealed(held_, transaction.vault(), place), place));
  if (place_.file) RETURN_IF_ERROR(Unmark(transaction, place.dataset_id, *place.file));
  if (!dataset_) return *place.file;
  RETURN_IF_ERROR(RevealDataset(transaction, place.dataset_id, *dataset_));
  return place.dataset_id;
}

absl::Status DropFile(Transaction& transaction, int64_t dataset_id, int64_t file) {
  if (file != 0) return MarkLoose(transaction, dataset_id, file, 0);
  return transaction.Execute("DELETE FROM column_parts WHERE dataset_id = $1 AND column_index < $2",
                             {dataset_id, ColumnIndex(1, kTextsColumn)});
}

absl::Status DropAllParts(Transaction& transaction, int64_t dataset_id) {
  RETURN_IF_ERROR(
      transaction.Execute("DELETE FROM loose_files WHERE dataset_id = $1", {dataset_id}));
  return MarkLoose(transaction, dataset_id, kWholeDataset, 0);
}

absl::Status SweepLooseParts(Store& store, absl::Duration patience) {
  const int64_t before = absl::ToUnixMicros(absl::Now() - patience);
  ASSIGN_OR_RETURN(const auto loose, store.Read([&](Transaction& transaction) {
    return transaction.Select("SELECT 1 FROM loose_files WHERE since <= $1 LIMIT 1", {before});
  }));
  // On a full disk, a step that fails makes room for the next.
  absl::StatusOr<bool> more = !loose.empty();
  for (int failures = 0; more.value_or(true); failures = more.ok() ? 0 : failures + 1) {
    if (failures == 3) return more.status();
    more = store.Write([&](Transaction& each) { return EraseSomeParts(each, before); });
  }
  return loose.empty() ? absl::OkStatus() : store.Scrub().status();
}

Pieces StoredFile(Store& store, int64_t dataset_id, int64_t file) {
  return [&store, dataset_id, file, part = int64_t{0}]() mutable -> absl::StatusOr<std::string> {
    if (part < 0) return "";
    ASSIGN_OR_RETURN(std::string bytes, store.Read([&](Transaction& transaction) {
      return ReadFilePart(transaction, dataset_id, file, part);
    }));
    part = bytes.size() < kPartBytes ? -1 : part + 1;
    return bytes;
  };
}

absl::StatusOr<std::string> ReadFilePart(Transaction& transaction, int64_t dataset_id, int64_t file,
                                         int64_t part) {
  ASSIGN_OR_RETURN(std::optional<std::string> bytes,
                   LoadPart(transaction, dataset_id, ColumnIndex(file, 0), part));
  if (!bytes) return absl::FailedPreconditionError("The file has been replaced or removed.");
  return *std::move(bytes);
}

}  // namespace holdout
