// What model runs need of a benchmark or a competition. Each of those jobs has its own kind.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "holdout/v1/model_run_service.pb.h"
#include "server/access/context.h"
#include "server/access/tokens.h"
#include "server/access/upload.h"
#include "server/store/model_runs.h"

namespace holdout {

// As one caller found it in one transaction.
class TestSet {
 public:
  struct Facts {
    int64_t id = 0;
    std::string name;
    int64_t edition = 1;
    std::optional<v1::Features> features = {};
    std::vector<std::string> targets = {};
    std::vector<std::string> labels = {};
    int64_t submitter_id = 0;    // The caller's own analyst or team, or 0 for the owner.
    bool scores_add_up = false;  // A package that is scored again does not replace its first score.
  };

  explicit TestSet(Facts facts) : facts_(std::move(facts)) {}
  virtual ~TestSet() = default;

  const Facts& facts() const { return facts_; }
  int64_t id() const { return facts_.id; }
  const v1::Features& features() const { return facts_.features.value(); }

  virtual absl::StatusOr<std::shared_ptr<const SecretTable>> Rows(const Context& context) const = 0;
  virtual absl::Status SaveFeatures(Transaction& transaction,
                                    const v1::Features& features) const = 0;

  // Refuses a package whose predictions could not be scored, once the `waiting` real runs of the
  // same submitter have been. It must not depend on anything that a submitter is not told.
  virtual absl::Status Admit(const Context& context, Transaction& transaction,
                             const v1::SendPackageRequest& request, int64_t waiting) const = 0;
  // Reads a trial's output as it would a real run's, but for the sample's ids. It reads no secret.
  virtual absl::Status CheckOutput(const Upload& output, const std::string& id_column,
                                   const Ids& ids) const = 0;
  // Sends a real run's output down the path of a file. `submitter` has its `end_run`.
  virtual absl::Status Score(const Context& context, Caller submitter, const RunRecord& record,
                             const Upload& output) const = 0;
  // Within `end_run`: adds to the record whatever Report will need.
  virtual absl::Status Remember(Transaction& /*transaction*/, RunRecord& /*record*/) const {
    return absl::OkStatus();
  }
  // The scores of a run that is done, as the caller may see them.
  virtual absl::Status Report(const Context& context, Transaction& transaction,
                              const RunRecord& record, v1::GetModelRunResponse& response) const = 0;
  // The bits that suffice for everything that anyone but the owner is ever told of one run's
  // scores.
  virtual int64_t BitsOfScores() const = 0;

 private:
  Facts facts_;
};

using TestSetPointer = std::shared_ptr<const TestSet>;

// A runner gets its own, whatever the name. The second refuses one that has no features.
absl::StatusOr<TestSetPointer> RequireTestSet(const Context& context, Transaction& transaction,
                                              const Caller& caller, const std::string& name);
absl::StatusOr<TestSetPointer> RequireFeatures(const Context& context, Transaction& transaction,
                                               const Caller& caller, const std::string& name);

// FAILED_PRECONDITION unless its features and their sample are ready for a run.
absl::Status RequireRunnable(const TestSet& set);

}  // namespace holdout
