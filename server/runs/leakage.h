// The most that model runs can carry out of the secret features. docs/model-runs.md has the
// argument.

#pragma once

#include <string>

#include "server/runs/test_set.h"

namespace holdout {

// Of all that anyone but the owner is told about this run, now or later.
int64_t LeakedBits(const TestSet& set, const v1::StoredRun& stored);

// Of a trial on a runner that may have had the features, with the text that its submitter is told.
int64_t BitsOfATrial(absl::string_view text);

// How many such trials a submitter can have after its first real run.
inline int64_t MostWithheldTrials(const TestSet& set) {
  return 100 + set.features().limits().runs();
}
inline int64_t BytesFor(int64_t bits) { return (bits + 7) / 8; }

// In words: the limits, and what they allow to leak.
std::string NoteOnRuns(const TestSet& set);

}  // namespace holdout
