// How a model run enters the queue and ends, and what each caller is told of it meanwhile.

#pragma once

#include <string>
#include <vector>

#include "server/runs/test_set.h"
#include "server/store/jobs.h"

namespace holdout {

// Gives its trial or its real run a job.
absl::Status Enqueue(const Context& context, Transaction& transaction, const RunRecord& record);
// Removes its job, and drops a package that can never be run again.
absl::Status EndRun(const Context& context, Transaction& transaction, const TestSet& set,
                    v1::RunOutcome outcome, RunRecord& record);

// RequireFeatures, after giving up on the runs that have had their attempts or have waited too
// long.
absl::StatusOr<TestSetPointer> OpenRuns(const Context& context, const Caller& caller,
                                        const std::string& name);
bool IsOverdue(const JobRecord& job, absl::Time now);

// NOT_FOUND if there is none, or if it is another submitter's.
absl::StatusOr<RunRecord> RequireRun(Transaction& transaction, const Caller& caller,
                                     const TestSet& set, int64_t number);

// The queue at one moment.
struct RunQueue {
  static absl::StatusOr<RunQueue> Read(const Context& context, Transaction& transaction,
                                       const TestSet& set);

  // Without its log. Nothing else makes a ModelRun for a submitter.
  v1::ModelRun Show(const RunRecord& record, bool to_owner) const;

  std::vector<JobRecord> jobs;
  std::vector<v1::Runner> runners;
  absl::Time now;
};

// Of one submitter's runs. Those that wait for their real run are no longer left.
v1::RunAccount AccountOf(const TestSet& set, const std::vector<RunRecord>& runs, bool to_owner);

}  // namespace holdout
