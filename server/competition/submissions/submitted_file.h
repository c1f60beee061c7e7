// A submission's file on its way in. It is hashed, read and kept as it arrives, and never held
// whole.

#pragma once

#include <optional>
#include <string>

#include "holdout/v1/competition_service.pb.h"
#include "server/access/catalog.h"
#include "server/access/upload.h"
#include "server/competition/submissions/entrant.h"
#include "server/competition/teams/teams.h"
#include "server/guard/path.h"
#include "server/store/drafts.h"

namespace holdout {

class SubmittedFile {
 public:
  // Both must outlive it.
  SubmittedFile(const Context& context, const v1::SubmitRequest& request, Upload upload)
      : context_(context), request_(request), upload_(std::move(upload)) {}

  // It fails only if the file did not arrive. Whatever else is wrong waits for Accept, because a
  // retry gets its stored score even once the competition has closed.
  absl::Status Receive(const TeamSeat& seat, Pieces pieces);
  const RequestHeader& header() const { return header_; }
  // The team's earlier submissions that it could repeat.
  SoughtSubmissions Sought() const { return {request_.request_id(), digest_}; }

  // Checks it against the team and its competition as they are by now. An error says that nothing
  // was charged. The rest of the class is for after it.
  absl::Status Accept(const Entrant& entrant);

  const Table& predictions() const { return predictions_; }
  const std::string& digest() const { return digest_; }

  // Waits until the file is on disk, or gives up keeping it. Call it once, before the next two.
  absl::Status FinishKeeping();
  bool is_kept() const { return draft_.has_value(); }

  // The team's next submission, with no state and no score. It publishes the file.
  absl::StatusOr<SubmissionRecord> Record(Transaction& transaction, const Entrant& entrant) const;

  // For the submission of this number, which the entrant must have read.
  v1::SubmitResponse Reply(const Entrant& entrant, int64_t number, bool replayed) const;

 private:
  absl::Status Read(const Entrant& entrant, const Pieces& parts);
  absl::StatusOr<std::string> NextPart(const Pieces& parts);

  const Context& context_;
  const v1::SubmitRequest& request_;
  Upload upload_;
  RequestHeader header_;
  int64_t version_ = 0;         // Of the solution for which it was read.
  bool within_limits_ = false;  // The team was, when the file began to arrive.
  int64_t room_ = 0;            // What its quota had left then.
  int64_t bytes_ = 0;
  std::string part_digests_;
  std::optional<absl::Status> arrived_;  // These three say how each job ended.
  absl::Status kept_;
  absl::Status read_;
  std::optional<Draft> draft_;
  Table predictions_;
  std::string digest_;
  Warnings reader_warnings_;
  Warnings warnings_;
};

}  // namespace holdout
