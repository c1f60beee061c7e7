// The owner's operations. Datasets and sessions are read through the same Client.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "holdout/client.h"
#include "holdout/file.h"
#include "holdout/v1/owner_service.pb.h"

namespace holdout {

// Calls block, and may be made from many threads at once. Each takes effect whole or not at all.
// One that would do harm if repeated waits for a server that is down, but is not sent twice: if
// the connection breaks in mid-call, the error says to look at what happened.
//
// In a policy, an unset field takes its default on a dataset, and the dataset's value on a grant.
class Owner {
 public:
  // The client must hold the owner's token. It need not outlive this object.
  explicit Owner(const Client& client) : connection_(client.connection_) {}

  // From two of the rows and the policy's `max_answers` and `half_width`, finds the third.
  absl::StatusOr<v1::Plan> MakePlan(const v1::MakePlanRequest& request) const;

  // Set `file.options.id_column` to publish ids. Read the response's warnings.
  absl::StatusOr<v1::AddDatasetResponse> AddDataset(const v1::NewDataset& dataset,
                                                    const File& file) const;

  // Publishes values and ranges of columns. Only `common_values` needs the dataset's `file` again.
  absl::StatusOr<v1::UpdateDatasetResponse> UpdateDataset(
      const v1::UpdateDatasetRequest& request, const File& file = File::FromBytes("", "")) const;

  // Erases the rows. The ledger keeps the dataset's entries.
  absl::StatusOr<v1::DeleteDatasetResponse> DeleteDataset(const std::string& name) const;

  // Registers an analyst with a grant. The response holds the only copy of its token.
  // RESOURCE_EXHAUSTED, like the next two, if the dataset's total would pass its cap.
  absl::StatusOr<v1::AddAnalystResponse> AddAnalyst(const std::string& name,
                                                    const std::string& dataset,
                                                    const v1::Policy& policy = {}) const;

  // Grants a registered analyst another dataset.
  absl::StatusOr<v1::AddGrantResponse> AddGrant(const std::string& analyst,
                                                const std::string& dataset,
                                                const v1::Policy& policy = {}) const;

  // The same, in place of a grant that has had no answer yet.
  absl::StatusOr<v1::AddGrantResponse> ReplaceGrant(const std::string& analyst,
                                                    const std::string& dataset,
                                                    const v1::Policy& policy) const;

  // Lets a grant open this many more sessions.
  absl::StatusOr<v1::AddSessionsResponse> AddSessions(const std::string& analyst,
                                                      const std::string& dataset,
                                                      int64_t sessions) const;

  absl::StatusOr<std::vector<v1::Analyst>> ListAnalysts() const;
  absl::StatusOr<v1::Analyst> GetAnalyst(const std::string& name) const;

  // Both leave the analyst's sessions and spend as they are. The second returns the new token.
  // With a `competition`, the analyst is one of its teams.
  absl::Status RevokeToken(const std::string& analyst, const std::string& competition = "") const;
  absl::StatusOr<std::string> ReplaceToken(const std::string& analyst,
                                           const std::string& competition = "") const;

  // Visits the entries that match the request's filters, oldest first, fetching a page at a time.
  absl::Status ReadLedger(const v1::ListLedgerRequest& request,
                          const std::function<void(const v1::LedgerEntry&)>& visit) const;

 private:
  std::shared_ptr<const Connection> connection_;
};

}  // namespace holdout
