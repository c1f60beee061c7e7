#include "server/guard/query_queue.h"

#include <system_error>
#include <utility>

#include "server/guard/query.h"
#include "server/monitor/metrics.h"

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
  // Whose token it is must wait for the group, but a flood of any one is turned away here.
  const absl::StatusOr<std::string> hash = HashOfBearer(authorization);
  auto ticket = hash.ok() ? context_.gate.Enter(*hash, context_.now()) : hash.status();
  if (!ticket.ok()) return reply(ticket.status());
  const absl::MutexLock lock(&mutex_);
  waiting_.push_back({std::move(authorization), &request, std::move(reply), *std::move(ticket)});
}

std::vector<QueryQueue::Waiting> QueryQueue::NextGroup() {
  const absl::MutexLock lock(&mutex_, absl::Condition(this, &QueryQueue::HasNews));
  constexpr ptrdiff_t kMostInAGroup = 256;
  const auto end = waiting_.begin() + std::min(std::ssize(waiting_), kMostInAGroup);
  std::vector<Waiting> group(std::make_move_iterator(waiting_.begin()),
                             std::make_move_iterator(end));
  waiting_.erase(waiting_.begin(), end);
  return group;
}

void QueryQueue::AnswerGroup(std::vector<Waiting>& group) {
  std::vector<absl::StatusOr<v1::QueryResponse>> results;
  const absl::Status committed = Caught([&] {
    return context_.store.Together([&] {
      for (Waiting& query : group) {
        query.visit = LetIn(context_, query.authorization, Allow::kAnalysts);
        results.push_back(query.visit.ok()
                              ? AnswerInAGroup(context_, query.visit->caller, *query.request)
                              : query.visit.status());
      }
    });
  });
  for (size_t i = 0; i < group.size(); ++i) {
    group[i].ticket.reset();
    if (committed.ok() && results[i].ok() && !group[i].request->validate_only())
      CountAnswers(results[i]->price());
    const bool alone = committed.ok() && absl::IsAborted(results[i].status());
    if (alone) AnswerAlone(group[i]);
    group[i].visit = Visit();  // The caller may send its next as soon as it has the reply.
    if (!alone) group[i].reply(committed.ok() ? std::move(results[i]) : committed);
  }
}

void QueryQueue::AnswerAlone(const Waiting& query) {
  const absl::MutexLock lock(&mutex_);
  try {
    std::thread([this, query = query]() mutable {
      query.reply(Caught([&] {
        const Visit visit = *std::move(query.visit);
        visit.WaitToWork();
        return AnswerQuery(context_, visit.caller, *query.request);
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
