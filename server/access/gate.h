// Keeps one caller from starving the others or filling the disk. The counts are this process's own.

#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/access/upload_memory.h"

namespace holdout {

struct Limits {
  int64_t in_flight = 128;  // For each caller, as are the next two.
  double rate = 10'000;     // Requests a second. Twice as many may come in a burst.
  int64_t working = 8;      // Of those in flight, apart from small queries. The others wait.

  // In memory for all callers. One caller's files, as they are sent, may come to a quarter of it.
  int64_t upload_bytes = int64_t{4} << 30;
  absl::Duration upload_patience = absl::Seconds(30);
};

// Safe between threads. Its refusals are RESOURCE_EXHAUSTED.
class Gate {
 public:
  class Ticket;

  explicit Gate(Limits limits = {})
      : limits_(limits), memory_(limits.upload_bytes, limits.upload_patience) {}

  const Limits& limits() const { return limits_; }

  absl::StatusOr<std::unique_ptr<Ticket>> Enter(const std::string& caller, absl::Time now);

  // The owner is never refused, but its memory is counted, and so it may have to wait.
  std::unique_ptr<Ticket> EnterAsTheOwner(absl::Time now);

  // For a request with no token, which counts as `weight` against its address's rate. Many people
  // can share an address, so it may have more in flight than a token.
  absl::StatusOr<std::unique_ptr<Ticket>> EnterAnonymously(const std::string& address,
                                                           absl::Time now, double weight);

  // Whether the caller may add another entry to the ledger that no budget pays for. If so, the
  // result is how many it was denied since its last.
  std::optional<int64_t> MayRecord(const std::string& caller, absl::Time now);

  // Counts a guess at a secret, and is false once there have been too many. Call the second if the
  // guess was right.
  bool MayGuess(const std::string& caller, absl::Time now);
  void ForgiveGuess(const std::string& caller, absl::Time now);

 private:
  // A leaky bucket.
  struct Level {
    double At(absl::Time now, double leak) const;
    bool Add(double amount, double most, double leak, absl::Time now);

    double level = 0;
    absl::Time time;
  };

  struct Account {
    Level requests;
    Level records;
    Level guesses;
    int64_t denied = 0;
    int64_t in_flight = 0;
    int64_t working = 0;
    int64_t bytes = 0;
  };

  absl::StatusOr<std::unique_ptr<Ticket>> Admit(const std::string& caller, absl::Time now,
                                                double weight, int64_t most_in_flight,
                                                int64_t most_working);
  Account& AccountOf(const std::string& caller, absl::Time now)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Limits limits_;
  absl::Mutex mutex_;
  absl::flat_hash_map<std::string, std::unique_ptr<Account>> accounts_ ABSL_GUARDED_BY(mutex_);
  size_t sweep_at_ ABSL_GUARDED_BY(mutex_) = 1024;
  int64_t waiting_bytes_ ABSL_GUARDED_BY(mutex_) = 0;  // Of the large requests that wait to work.
  UploadMemory memory_;
};

// One request in flight, for as long as the object lives.
class Gate::Ticket {
 public:
  Ticket(Gate& gate, Account& account, int64_t most_working)
      : gate_(gate), account_(account), most_working_(most_working) {}
  Ticket(const Ticket&) = delete;
  Ticket& operator=(const Ticket&) = delete;
  ~Ticket();

  // Call it once, before anything slow. It also waits for the memory that a request of this size
  // takes.
  absl::Status WaitToWork(int64_t request_bytes = 0);
  // Waits for that memory alone.
  absl::Status HoldForRequest(int64_t bytes);
  // Raises the estimate for the request's work to this. Work that could fit if there were no other
  // runs alone.
  absl::Status HoldForWork(int64_t bytes);

  // Notes the size of the request's file, and waits for the memory that such a file usually takes.
  absl::Status Expect(int64_t file_bytes);
  // Raises what its file takes to this. That counts on top of its work.
  absl::Status HoldForFile(int64_t bytes);

  // Ends its work, and counts a reply of this size until the ticket goes.
  absl::Status KeepReply(int64_t bytes);

 private:
  friend class Gate;

  bool MayWork() const { return account_.working < most_working_; }
  absl::Status Carry(int64_t bytes);
  // Raises one of the two parts of `held_`. Their sum is held only as far as one request can have
  // it.
  absl::Status Raise(int64_t& part, int64_t bytes);

  Gate& gate_;
  Account& account_;
  const int64_t most_working_;
  bool is_owners_ = false;
  int64_t working_ = 0;
  int64_t bytes_ = 0;  // Of its file or its reply.
  int64_t held_ = 0;
  int64_t for_work_ = 0;
  int64_t for_file_ = 0;
};

}  // namespace holdout
