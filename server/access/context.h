#pragma once

#include <functional>
#include <string>
#include <vector>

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

class TestSet;
struct Caller;

// The benchmark or the competition of this name, as model runs see it. It is null if there is none
// of this kind, or none that the caller may know of.
using TestSetFinder = absl::StatusOr<std::shared_ptr<const TestSet>> (*)(Transaction&,
                                                                         const Caller&,
                                                                         const std::string& name);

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
  std::vector<TestSetFinder> test_sets = {};
};

}  // namespace holdout
