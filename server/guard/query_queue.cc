#include "server/guard/query_queue.h"

#include <system_error>
#include <utility>

#include "server/guard/query.h"

namespace holdout {

QueryQueue::QueryQueue(const Context& context)
    : context_(context), thread_([this] {
        for (std::vector<Waiting> group; !(group = NextGroup()).empty();) AnswerGroup(group);
      }) {}

QueryQueue::~QueryQueue() {
  mutex_.Lock();
  stopping_ = true;
  mutex_.Unlock();
  thread_.join();
  const absl::MutexLock lock(&mutex_, absl::Condition(this, &QueryQueue::NoneAlone));
}

void QueryQueue::Ask(std::string authorization, const v1::QueryRequest& request, Reply reply) {
  const absl::MutexLock lock(&mutex_);
  waiting_.push_back({std::move(authorization), &request, std::move(reply)});
}

std::vector<QueryQueue::Waiting> QueryQueue::NextGroup() {
  const absl::MutexLock lock(&mutex_, absl::Condition(this, &QueryQueue::HasNews));
  return std::exchange(waiting_, {});
}

void QueryQueue::AnswerGroup(std::vector<Waiting>& group) {
  std::vector<absl::StatusOr<v1::QueryResponse>> results;
  const absl::Status committed = UnlessOutOfMemory([&] {
    return context_.store.Together([&] {
      for (const Waiting& query : group) {
        const auto caller = Authorize(context_.store, query.authorization, Allow::kAnalysts);
        results.push_back(caller.ok() ? AnswerInAGroup(context_, *caller, *query.request)
                                      : caller.status());
      }
    });
  });
  for (size_t i = 0; i < group.size(); ++i) {
    if (!committed.ok()) {
      group[i].reply(committed);
    } else if (absl::IsAborted(results[i].status())) {
      AnswerAlone(group[i]);
    } else {
      group[i].reply(std::move(results[i]));
    }
  }
}

void QueryQueue::AnswerAlone(const Waiting& query) {
  const absl::MutexLock lock(&mutex_);
  try {
    std::thread([this, query] {
      query.reply(UnlessOutOfMemory([&] {
        const auto caller = Authorize(context_.store, query.authorization, Allow::kAnalysts);
        return caller.ok() ? AnswerQuery(context_, *caller, *query.request) : caller.status();
      }));
      const absl::MutexLock done(&mutex_);
      --alone_;
    }).detach();
    ++alone_;
  } catch (const std::system_error&) {
    query.reply(absl::UnavailableError("The server cannot start another thread."));
  }
}

}  // namespace holdout
