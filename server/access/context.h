#pragma once

#include <functional>

#include "absl/time/time.h"
#include "server/access/gate.h"
#include "server/access/session_queues.h"
#include "server/base/random_source.h"
#include "server/mechanism/noise.h"
#include "server/store/row_memory.h"
#include "server/store/store.h"
#include "server/store/table_cache.h"
#include "server/store/view_cache.h"

namespace holdout {

// What every operation works with. Safe between threads.
struct Context {
  Store& store;
  TableCache& tables;
  SessionQueues& queues;
  Gate& gate;
  RandomSource& random;
  NoiseSource& noise;
  std::function<absl::Time()> now;
  std::shared_ptr<RowMemory> remembered = std::make_shared<RowMemory>();
  std::shared_ptr<ViewCache> views = std::make_shared<ViewCache>();
};

}  // namespace holdout
