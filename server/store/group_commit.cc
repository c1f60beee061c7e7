#include "server/store/group_commit.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace holdout {

GroupCommit::GroupCommit(Store& store) : store_(store) {}

GroupCommit::~GroupCommit() {
  mutex_.Lock();
  stopping_ = true;
  std::vector<std::thread> threads = std::move(threads_);
  mutex_.Unlock();
  for (std::thread& thread : threads) thread.join();
  const absl::MutexLock lock(&mutex_, absl::Condition(this, &GroupCommit::NoneAlone));
}

void GroupCommit::Add(Job job) {
  const absl::MutexLock lock(&mutex_);
  waiting_.push_back(std::move(job));
  if (!stopping_ && std::ssize(threads_) < store_.Lanes())
    threads_.emplace_back([this] { Serve(); });
}

void GroupCommit::Serve() {
  for (std::vector<Job> group; !(group = NextGroup()).empty();) RunGroup(group);
}

bool GroupCommit::HasNews() const {
  const auto is_free = [&](const Job& job) { return !under_way_.contains(job.scope); };
  return waiting_.empty()
             ? stopping_
             : busy_ < lanes_ && std::any_of(waiting_.begin(), waiting_.end(), is_free);
}

std::vector<GroupCommit::Job> GroupCommit::NextGroup() {
  const absl::MutexLock lock(&mutex_, absl::Condition(this, &GroupCommit::HasNews));
  constexpr size_t kMostInAGroup = 256;
  std::vector<Job> group;
  for (Job& job : std::exchange(waiting_, {}))
    (group.size() < kMostInAGroup && !under_way_.contains(job.scope) ? group : waiting_)
        .push_back(std::move(job));
  for (const Job& job : group) under_way_.insert(job.scope);
  ++busy_;
  return group;
}

void GroupCommit::RunGroup(std::vector<Job>& group) {
  std::vector<std::string> scopes;
  scopes.reserve(group.size());
  for (const Job& job : group) scopes.push_back(job.scope);
  std::vector<absl::Status> results;
  const absl::Status committed = Caught([&] {
    return store_.Together(
        [&](Transaction& transaction) {
          // A later job of the same scope must see what the first one wrote.
          absl::flat_hash_set<absl::string_view> seen;
          transaction.RunRehearsed(
              group.size(),
              [&](size_t i) {
                if (seen.insert(scopes[i]).second) group[i].rehearse(transaction);
              },
              [&](size_t i) { results.push_back(group[i].work()); });
        },
        scopes);
  });
  mutex_.Lock();
  for (const std::string& scope : scopes) under_way_.erase(scope);
  --busy_;
  lanes_ = store_.Lanes();
  mutex_.Unlock();
  for (size_t i = 0; i < group.size(); ++i) {
    const absl::Status& status = committed.ok() ? results[i] : committed;
    committed.ok() && absl::IsAborted(status) ? RunAlone(std::move(group[i]))
                                              : group[i].Finish(status);
  }
}

void GroupCommit::RunAlone(Job job) {
  const auto shared = std::make_shared<Job>(std::move(job));
  const absl::MutexLock lock(&mutex_);
  try {
    std::thread([this, shared] {
      shared->Finish(Caught(std::cref(shared->work)));
      const absl::MutexLock done(&mutex_);
      --alone_;
    }).detach();
    ++alone_;
  } catch (const std::system_error&) {
    shared->Finish(absl::UnavailableError("The server cannot start another thread."));
  }
}

}  // namespace holdout
