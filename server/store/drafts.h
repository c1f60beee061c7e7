// Large things are written and erased a few parts at a time, so that other requests get their
// turns. Until one short transaction publishes them, and once one has dropped them, they are
// *loose*: nothing refers to them, and whoever sweeps next may erase them.

#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "server/store/datasets.h"
#include "server/store/store.h"
#include "server/table/table.h"

namespace holdout {

// A new file of a dataset, or a new dataset with its rows. A file is bytes, or a table. Unless the
// transaction that publishes it commits, it is erased when the object goes. For one thread at a
// time, and only Publish may be called inside a transaction.
class Draft {
 public:
  Draft(Store& store, int64_t dataset_id) : store_(store), place_{dataset_id} {}
  Draft(Store& store, DatasetRecord dataset) : store_(store), dataset_(std::move(dataset)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  // Call one of these, once. A small draft is only held, and so takes no commit of its own.
  absl::Status AddTable(const Table& table) { return AddRows(table, table.ids); }
  absl::Status AddTable(const SecretTable& table);
  absl::Status AddTable(const Secret<Table>& table);
  absl::Status AddBytes(absl::string_view bytes);
  absl::Status AddBytes(const Pieces& pieces);

  // Before AddTable, for a table that is still being read: adds the whole parts that this column
  // has so far. The draft is then of use only for a table of which it `IsStartOf`.
  absl::Status AddStart(int64_t column, const Column& cells);
  bool IsStartOf(const Table& table) const;

  // Or else, for bytes as they arrive: each part in turn, of which only the last is shorter than
  // kPartBytes, and then Finish. The parts are written on another thread meanwhile.
  absl::Status AddPart(std::string bytes) { return AddPart(0, std::move(bytes)); }
  absl::Status Finish();

  // Or else: keeps all of `bytes`, while `read` reads as many of them as it likes. A failure to
  // receive or to keep them comes before its own.
  absl::Status AddWhileReading(const Pieces& bytes,
                               absl::FunctionRef<absl::Status(const Pieces&)> read);

  // Replaces the record of a new dataset, until it is published.
  void Describe(DatasetRecord dataset) { dataset_ = std::move(dataset); }

  // The file's number, or the dataset's id.
  absl::StatusOr<int64_t> Publish(Transaction& transaction) const;

 private:
  struct Place {
    int64_t dataset_id = 0;
    std::optional<int64_t> file = {};  // It is set once the store knows of the draft.
  };
  struct HeldPart {
    int64_t column;
    int64_t part;
    std::string bytes;
  };

  absl::Status AddRows(const Table& table, const std::optional<Ids>& ids);
  absl::Status AddColumn(int64_t column, const Pieces& pieces);
  absl::Status AddPart(int64_t column, std::string bytes);
  absl::Status Flush();
  // Until no more than this many transactions are under way.
  absl::Status AwaitWriting(size_t left = 0);
  absl::StatusOr<Place> Claim(Transaction& transaction) const;
  static std::vector<HeldPart> Sealed(std::vector<HeldPart> parts, const Vault& vault, Place place);
  static absl::Status Insert(Transaction& transaction, const std::vector<HeldPart>& sealed,
                             Place place);

  Store& store_;
  std::optional<DatasetRecord> dataset_;
  Place place_;
  std::vector<HeldPart> held_;
  size_t held_bytes_ = 0;

  std::map<int64_t, int64_t> next_parts_;          // By column, as is the next.
  std::map<int64_t, std::vector<size_t>> starts_;  // A hash of each part that AddStart added.
  std::optional<Vault> vault_;                     // It is set with the place's file.
  std::deque<std::shared_future<absl::Status>> writing_;  // Each waits for the one before it.
};

// Each makes its parts loose. The first is for one file, and the second for all that a dataset has.
absl::Status DropFile(Transaction& transaction, int64_t dataset_id, int64_t file);
absl::Status DropAllParts(Transaction& transaction, int64_t dataset_id);

// Erases what was dropped, and the drafts that have not been written to for `patience`, whose
// server must have died.
absl::Status SweepLooseParts(Store& store, absl::Duration patience = absl::Hours(1));

// A file of bytes, each part in a transaction of its own.
Pieces StoredFile(Store& store, int64_t dataset_id, int64_t file);
// One part of a file of bytes. The last is shorter than kPartBytes, and may be empty.
absl::StatusOr<std::string> ReadFilePart(Transaction& transaction, int64_t dataset_id, int64_t file,
                                         int64_t part);

}  // namespace holdout
