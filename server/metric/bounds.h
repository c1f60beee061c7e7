// A guarded score bounds each row's loss, and so is not the plain metric. These say so.

#pragma once

#include <optional>
#include <string>

#include "server/base/wording.h"
#include "server/metric/task.h"
#include "server/table/table.h"

namespace holdout {

// "clipped", "capped", "clamped", or "" if scores have no bound.
std::string BoundOf(const Task& task);

// What that does to a row, as in "a row's error counts as at most 100". The task must have a bound.
std::string EffectOfBound(const Task& task);

// From the sender's own file: whether the clip would change the log loss by a fiftieth, if its
// probabilities were the true ones.
bool ClipChangesTheLoss(double clip, const Table& predictions);

// From the sender's own file: if the clip changes any of its probabilities.
void WarnOfClipping(const Task& task, const Table& predictions, Warnings& warnings);

// From a released score: if it may be the worst that the bound allows.
void WarnOfReachingTheBound(const Task& task, double score, double noise,
                            std::optional<Range> interval, Warnings& warnings);

}  // namespace holdout
