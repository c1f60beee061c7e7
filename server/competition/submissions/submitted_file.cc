#include "server/competition/submissions/submitted_file.h"

#include "absl/algorithm/container.h"
#include "server/access/entries.h"
#include "server/access/timestamp.h"
#include "server/base/problem.h"
#include "server/competition/board/ranking.h"
#include "server/competition/rules.h"
#include "server/competition/submissions/sample_submission.h"
#include "server/competition/submissions/similar.h"
#include "server/metric/bounds.h"
#include "server/question/digest.h"
#include "server/store/format.h"
#include "server/store/ledger.h"
#include "server/system/crypto.h"
#include "server/testset/predictions.h"

namespace holdout {
namespace {

// What is left of the team's quota for files.
int64_t RoomOf(const Entrant& entrant) {
  return FileQuotaOf(entrant.description().rules()) - entrant.totals.kept_bytes;
}

}  // namespace

absl::Status SubmittedFile::Receive(const TeamSeat& seat, Pieces pieces) {
  Entrant entrant;
  std::optional<LedgerRecord> answered;
  RETURN_IF_ERROR(context_.store.Read([&](Transaction& transaction) {
    const v1::Competition& competition = seat.competition.description;
    ASSIGN_OR_RETURN(
        entrant, Entrant::Read(context_, transaction, competition.name(), seat.team.id, Sought()));
    if (HasAScorer(competition.rules()) || entrant.FindRequest(request_.request_id()) == nullptr)
      return absl::OkStatus();
    ASSIGN_OR_RETURN(const SessionRecord session, TeamSession(transaction, seat.team.id));
    ASSIGN_OR_RETURN(answered, FindRequest(transaction, session.id, request_.request_id(), ""));
    return absl::OkStatus();
  }));
  header_ = {.request_id = request_.request_id(), .file_name = upload_.options.name()};
  upload_.options.set_name(Excerpt(upload_.options.name(), 100));
  version_ = entrant.description().solution_version();
  within_limits_ = entrant.CheckLimits().ok();
  room_ = RoomOf(entrant);

  // A retry is only hashed, as the guard then answers it from the ledger.
  const Pieces parts = Evenly(std::move(pieces), kPartBytes);
  read_ = answered ? RequestIdReused(request_.request_id()) : Read(entrant, parts);
  if (!read_.ok()) draft_.reset();
  while (!arrived_) NextPart(parts).IgnoreError();
  RETURN_IF_ERROR(*arrived_);

  upload_.options.set_size(bytes_);
  RequestDigest digest;
  digest.AddFile(Digest(part_digests_), upload_.options);
  header_.digest = digest.Finish();
  return absl::OkStatus();
}

absl::Status SubmittedFile::Read(const Entrant& entrant, const Pieces& parts) {
  RETURN_IF_ERROR(entrant.RequireWelcome());
  ASSIGN_OR_RETURN(const auto solution, context_.tables.Get(entrant.competition.id, version_));
  if (solution->version != version_) return PolicyChanged();
  if (within_limits_ && upload_.options.ByteSizeLong() < 10'000)
    draft_.emplace(context_.store, entrant.competition.id);
  const auto next = [&] { return NextPart(parts); };
  ASSIGN_OR_RETURN(predictions_, ReadSubmission(entrant.description(), *solution->ids, upload_,
                                                next, reader_warnings_));
  digest_ = PredictionsDigest(predictions_);
  return absl::OkStatus();
}

absl::StatusOr<std::string> SubmittedFile::NextPart(const Pieces& parts) {
  static_assert(kPartBytes == kLongDigestPiece);
  if (arrived_) return arrived_->ok() ? absl::StatusOr<std::string>("") : *arrived_;
  absl::StatusOr<std::string> part = parts();
  if (!part.ok() || part->size() < kPartBytes) arrived_ = part.status();
  if (!part.ok()) return part;
  if (!part->empty()) part_digests_ += Digest(*part);
  bytes_ += std::ssize(*part);
  if (bytes_ > room_) draft_.reset();
  if (draft_) kept_ = draft_->AddPart(*part);
  if (!kept_.ok()) draft_.reset();
  return part;
}

absl::Status SubmittedFile::Accept(const Entrant& entrant) {
  RETURN_IF_ERROR(entrant.RequireWelcome());
  const v1::Competition& competition = entrant.description();
  if (competition.solution_version() != version_) return PolicyChanged();
  if ((!within_limits_ && entrant.CheckLimits().ok()) ||
      (bytes_ > room_ && bytes_ <= RoomOf(entrant))) {
    return absl::UnavailableError(
        "The team was at one of its limits when the file began to arrive, and no longer is. "
        "Nothing was charged. Send it again.");
  }
  if (absl::IsInvalidArgument(read_)) {
    return Reworded(read_, absl::StrCat(read_.message(),
                                        "\nNothing was charged: ", entrant.AllowanceInWords()));
  }
  RETURN_IF_ERROR(read_);
  warnings_ = std::move(reader_warnings_);
  WarnOfClipping(TaskOf(competition), predictions_, warnings_);

  if (bytes_ <= RoomOf(entrant)) return absl::OkStatus();
  draft_.reset();
  const int64_t quota = FileQuotaOf(competition.rules());
  if (quota > 0 && entrant.FindRepeat(digest_) == nullptr) {
    warnings_.push_back(absl::StrFormat(
        "the team's files have reached its quota of %d bytes, so this one is not kept. It cannot "
        "be downloaded, or scored again if the solution is mended.",
        quota));
  }
  return absl::OkStatus();
}

absl::Status SubmittedFile::FinishKeeping() {
  if (draft_) kept_ = draft_->Finish();
  if (kept_.ok() || ProblemOf(kept_).reason != kDiskFull) return kept_;
  draft_.reset();
  warnings_.emplace_back("the server's disk is nearly full, so this file is not kept.");
  return absl::OkStatus();
}

absl::StatusOr<SubmissionRecord> SubmittedFile::Record(Transaction& transaction,
                                                       const Entrant& entrant) const {
  SubmissionRecord record = {entrant.team.id, digest_};
  v1::Submission& submission = record.submission;
  submission.set_number(entrant.totals.count + 1);
  *submission.mutable_time() = ToTimestamp(entrant.now);
  submission.set_file_name(upload_.options.name());
  submission.set_description(request_.description());
  submission.set_request_id(request_.request_id());
  submission.set_late(entrant.IsLate());
  submission.set_guarantee(v1::GUARANTEE_NONE);
  if (draft_) {
    ASSIGN_OR_RETURN(record.file, draft_->Publish(transaction));
    *submission.mutable_file() = upload_.options;
  }
  RETURN_IF_ERROR(SaveSketch(transaction, record, Sketch(entrant.description(), predictions_)));
  return record;
}

v1::SubmitResponse SubmittedFile::Reply(const Entrant& entrant, int64_t number,
                                        bool replayed) const {
  const size_t place = absl::c_find_if(entrant.submissions,
                                       [&](const SubmissionRecord& each) {
                                         return each.submission.number() == number;
                                       }) -
                       entrant.submissions.begin();
  v1::SubmitResponse response;
  const v1::Submission& shown = *response.mutable_submission() =
      Show(entrant.description(), entrant.submissions, /*to_owner=*/false).at(place);
  response.set_replayed(replayed);
  *response.mutable_allowance() = entrant.Allowance();
  Warnings warnings = warnings_;
  if (entrant.submissions[place].IsScored() && !shown.no_improvement()) {
    WarnOfReachingTheBound(TaskOf(entrant.description()), shown.score(), shown.noise(),
                           IfSet(shown.has_lower(), Range{shown.lower(), shown.upper()}), warnings);
  }
  if (shown.late()) warnings.emplace_back("this submission is late, and so is not ranked.");
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

}  // namespace holdout
