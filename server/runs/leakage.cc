#include "server/runs/leakage.h"

namespace holdout {
namespace {

// A package chooses when an attempt ends. These count the microseconds of twelve days, and no lease
// lasts two.
constexpr int64_t kBitsOfAMoment = 40;
// Its outcome, or that it is tried again.
constexpr int64_t kBitsOfAnEnding = 4;

}  // namespace

int64_t LeakedBits(const TestSet& set, const v1::StoredRun& stored) {
  const v1::ModelRun& run = stored.run();
  return stored.trial_bits() + run.attempts() * (kBitsOfAMoment + kBitsOfAnEnding) +
         (run.outcome() == v1::RUN_OUTCOME_DONE ? set.BitsOfScores() : 0);
}

// A ninth bit for each byte says whether another follows.
int64_t BitsOfATrial(absl::string_view text) {
  return kBitsOfAMoment + kBitsOfAnEnding + 9 * std::ssize(text);
}

std::string NoteOnRuns(const TestSet& set) {
  const v1::RunLimits& limits = set.features().limits();
  const int64_t bits = kBitsOfAMoment + kBitsOfAnEnding + set.BitsOfScores();
  return absl::StrFormat(
      "The features are secret, so models are sent as packages. Each submitter has %s. A run has "
      "no network, and may take %s, "
      "%g MB of memory and %d processes or threads, and write %g MB of predictions. "
      "The replies about one run can carry out at most %d bytes of the features, and so those "
      "about all of a submitter's %d. "
      "A run that has to be started again adds %d.%s",
      Count(limits.runs(), "real run"), Count(limits.run_seconds(), "second"),
      static_cast<double>(limits.run_memory()) / 1e6, limits.run_processes(),
      static_cast<double>(limits.run_output()) / 1e6, BytesFor(bits),
      BytesFor(bits * limits.runs()), BytesFor(kBitsOfAMoment + kBitsOfAnEnding),
      set.features().trial_runners().empty()
          ? absl::StrFormat(" So does each trial after a submitter's first real run, of which it "
                            "has %d, and without their logs, since no runner is kept for trials.",
                            MostWithheldTrials(set))
          : "");
}

}  // namespace holdout
