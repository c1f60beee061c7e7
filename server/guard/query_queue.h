#pragma once

#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "holdout/v1/analyst_service.pb.h"
#include "server/access/visit.h"

namespace holdout {

// Takes queries down the path without blocking their callers. Small ones that are waiting go one
// after another and share a sync. Any other gets a thread of its own. Safe between threads.
class QueryQueue {
 public:
  using Reply = std::function<void(absl::StatusOr<v1::QueryResponse>)>;

  explicit QueryQueue(const Context& context);

  // Waits for every reply.
  ~QueryQueue();

  // Calls `reply` once, when any charge is on disk. `request` must live until then.
  void Ask(std::string authorization, const v1::QueryRequest& request, Reply reply);

 private:
  struct Waiting {
    std::string authorization;
    const v1::QueryRequest* request;
    Reply reply;
    std::shared_ptr<Gate::Ticket> ticket;
    absl::StatusOr<Visit> visit = Visit();
  };

  std::vector<Waiting> NextGroup();
  void AnswerGroup(std::vector<Waiting>& group);
  void AnswerAlone(const Waiting& query);

  bool HasNews() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return stopping_ || !waiting_.empty();
  }
  bool NoneAlone() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return alone_ == 0; }

  const Context& context_;
  absl::Mutex mutex_;
  std::vector<Waiting> waiting_ ABSL_GUARDED_BY(mutex_);
  int alone_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

}  // namespace holdout
