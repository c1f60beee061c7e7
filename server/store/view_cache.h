#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <string>

#include "absl/synchronization/mutex.h"

namespace holdout {

// Keeps the latest few boards in memory, as ranking one takes all of its scores. Each is valid for
// one revision of its dataset, so it stays right when another replica writes. Safe between threads.
class ViewCache {
 public:
  template <typename View>
  struct Kept {
    int64_t revision = -1;
    std::shared_ptr<const View> view;
  };

  // The one that was kept last under this key, which must always be used for the same type.
  template <typename View>
  Kept<View> Find(const std::string& key) {
    const absl::MutexLock lock(&mutex_);
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
      if (entry->key != key) continue;
      entries_.splice(entries_.begin(), entries_, entry);
      return {entry->kept.revision, std::static_pointer_cast<const View>(entry->kept.view)};
    }
    return {};
  }

  // The view must come from committed transactions alone.
  template <typename View>
  void Keep(const std::string& key, const Kept<View>& kept, size_t bytes) {
    const absl::MutexLock lock(&mutex_);
    entries_.remove_if([&](const Entry& entry) { return entry.key == key; });
    entries_.push_front({key, {kept.revision, kept.view}, bytes});
    size_t total = 0;
    entries_.remove_if([&](const Entry& entry) {
      return (total += entry.bytes + kLeastBytes) > kMostBytes && &entry != &entries_.front();
    });
  }

  // Held while a view is made, so that all who want it wait for one to make it.
  absl::Mutex& making() { return making_; }

 private:
  static constexpr size_t kMostBytes = 64 << 20;
  static constexpr size_t kLeastBytes = 256 << 10;  // Which keeps the list short.

  struct Entry {
    std::string key;
    Kept<void> kept;
    size_t bytes;
  };

  absl::Mutex making_;
  absl::Mutex mutex_ ABSL_ACQUIRED_AFTER(making_);
  std::list<Entry> entries_ ABSL_GUARDED_BY(mutex_);  // The latest used first.
};

}  // namespace holdout
