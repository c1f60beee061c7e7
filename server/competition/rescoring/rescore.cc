#include "server/competition/rescoring/rescore.h"

#include <map>

#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/competition/changes.h"
#include "server/competition/data_files.h"
#include "server/competition/rescoring/rank_moves.h"
#include "server/competition/submissions/sample_submission.h"
#include "server/competition/submissions/scorer_jobs.h"
#include "server/competition/submissions/scores.h"
#include "server/competition/teams/top_up.h"
#include "server/guard/rescoring.h"
#include "server/store/jobs.h"
#include "server/store/rescorings.h"
#include "server/store/tables.h"
#include "server/team_guard/team_guard.h"

namespace holdout {
namespace {

constexpr int kMostListed = 10'000;
constexpr size_t kMostInABatch = 64;
constexpr size_t kMostCellsInABatch = size_t{4} << 20;

absl::StatusOr<RescoringRecord> RequireRescoring(Transaction& transaction, int64_t id,
                                                 int64_t version) {
  ASSIGN_OR_RETURN(auto rescoring, FindRescoring(transaction, id));
  if (rescoring && rescoring->version == version) return *std::move(rescoring);
  return absl::FailedPreconditionError(
      "Another solution has been sent since. Start again with yours.");
}

void TakeFacts(const RescoringRecord& rescoring, v1::Competition& competition) {
  competition.set_solution_version(rescoring.version);
  competition.set_public_rows(rescoring.facts.public_rows());
  competition.set_private_rows(rescoring.facts.private_rows());
  *competition.mutable_solution_columns() = rescoring.facts.solution_columns();
}

class Rescorer {
 public:
  Rescorer(const Context& context, const Caller& caller, const v1::RescoreRequest& request)
      : context_(context), caller_(caller), request_(request) {}

  absl::StatusOr<v1::RescoreResponse> Run(absl::Duration patience) {
    until_ = absl::Now() + patience;
    ASSIGN_OR_RETURN(before_, context_.store.Read([&](Transaction& each) { return Find(each); }));
    if (IsApplied(before_)) return response_;
    after_ = before_;
    ASSIGN_OR_RETURN(mended_, SolutionOfVersion(context_, request_.solution_version(), after_));
    // One file at a time is read and scored, beside a batch of predictions.
    const int64_t columns = before_.description.prediction_columns_size();
    RETURN_IF_ERROR(
        caller_.hold(mended_->rows * (100 + 60 * columns) + int64_t{kMostCellsInABatch} * 8));
    // The second pass is short, and takes what was submitted during the first.
    for (int pass = 0; pass < 2 && Remaining() == 0; ++pass) RETURN_IF_ERROR(CatchUp());
    if (Remaining() == 0) RETURN_IF_ERROR(request_.apply() ? Apply() : Preview());
    response_.set_remaining(Remaining());
    for (const auto& entry : teams_)
      response_.set_done(response_.done() + std::ssize(entry.second.scores));
    if (Remaining() == 0) Report();
    return response_;
  }

 private:
  absl::StatusOr<CompetitionRecord> Find(Transaction& transaction) const {
    ASSIGN_OR_RETURN(CompetitionRecord record,
                     RequireCompetition(transaction, request_.competition()));
    RETURN_IF_ERROR(RequireRescoring(transaction, record.id, request_.solution_version()).status());
    return record;
  }

  bool IsApplied(const CompetitionRecord& record) {
    if (record.description.solution_version() != request_.solution_version()) return false;
    response_.set_applied(true);
    response_.set_note("This solution is the present one already, so nothing was changed.");
    return true;
  }

  int64_t Remaining() const {
    int64_t remaining = 0;
    for (const auto& entry : teams_) remaining += entry.second.remaining;
    return remaining;
  }

  // Works on the teams that have changed since it last did.
  absl::Status CatchUp() {
    ASSIGN_OR_RETURN(
        const auto changed,
        context_.store.Read(
            [&](Transaction& transaction) -> absl::StatusOr<std::vector<TeamRecord>> {
              ASSIGN_OR_RETURN(const int64_t revision, RevisionOf(transaction, before_.id));
              return TeamsChangedAfter(transaction, before_.id, std::exchange(revision_, revision));
            }));
    for (const TeamRecord& record : changed) {
      teams_.erase(record.id);
      if (record.merged_into != 0) continue;
      RescoredTeam& team = teams_[record.id] = {record};
      ASSIGN_OR_RETURN(auto files, FilesToScore(team));
      while (!files.empty() && (absl::Now() < until_ || !has_worked_)) {
        RETURN_IF_ERROR(ScoreSome(team, files));
        ASSIGN_OR_RETURN(files, FilesToScore(team));
        has_worked_ = true;
      }
    }
    return absl::OkStatus();
  }

  // Reads the team, and returns a file for each submission that can be scored now, by number. A
  // scorer is given a job for each of the others.
  absl::StatusOr<std::map<int64_t, int64_t>> FilesToScore(RescoredTeam& team) const {
    std::map<int64_t, int64_t> files;
    std::vector<JobRecord> new_jobs;
    RETURN_IF_ERROR(context_.store.Read([&](Transaction& transaction) {
      ASSIGN_OR_RETURN(const CompetitionRecord now, Find(transaction));
      if (now.description.solution_version() != before_.description.solution_version())
        return absl::UnavailableError("Another request has just rescored it. Ask again.");
      ASSIGN_OR_RETURN(team.submissions, SubmissionsOf(transaction, team.record.id));
      ASSIGN_OR_RETURN(team.scores, RemeasuredForTheOwner(transaction, caller_, team.record.id));
      team.remaining = 0;
      for (const SubmissionRecord& each : team.submissions) {
        if (!each.IsScored() || each.file == 0 || team.scores.contains(each.submission.number()))
          continue;
        int64_t file = each.file;
        if (each.job != 0) {
          ASSIGN_OR_RETURN(const auto job, FindJob(transaction, before_.id, each.job));
          if (!job) new_jobs.push_back({each.job, request_.solution_version()});
          file = job ? job->result : 0;
        }
        if (file != JobRecord::kFailed) ++team.remaining;
        if (file > 0) files[each.submission.number()] = file;
      }
      return absl::OkStatus();
    }));
    if (new_jobs.empty()) return files;
    RETURN_IF_ERROR(context_.store.Write([&](Transaction& transaction) {
      RETURN_IF_ERROR(Find(transaction).status());
      for (const JobRecord& job : new_jobs) RETURN_IF_ERROR(SaveJob(transaction, before_.id, job));
      return absl::OkStatus();
    }));
    return files;
  }

  absl::Status ScoreSome(const RescoredTeam& team, const std::map<int64_t, int64_t>& files) const {
    std::vector<NumberedPredictions> batch;
    size_t cells = 0;
    for (const auto& [number, file] : files) {
      const SubmissionRecord& record = team.submissions[number - 1];
      Upload upload = {record.submission.file()};
      ASSIGN_OR_RETURN(upload.bytes, Collect(StoredFile(context_.store, before_.id, file)));
      Warnings unused;
      ASSIGN_OR_RETURN(Table predictions,
                       record.job != 0 ? ReadScorersValues(upload.bytes, *mended_->ids)
                                       : ReadSubmission(before_.description, *mended_->ids, upload,
                                                        PiecesOf(upload.bytes), unused));
      cells += predictions.columns.size() * predictions.rows;
      batch.push_back({number, std::move(predictions)});
      if (batch.size() == kMostInABatch || cells > kMostCellsInABatch) break;
    }
    return Remeasure(context_, caller_, {after_, *mended_, team.record.id, batch});
  }

  // Gives every team room for as many new scores as any of them needs. Returns the answers.
  absl::StatusOr<int64_t> Price(Transaction& transaction, CompetitionRecord& record) {
    size_t most = 0;
    for (const auto& entry : teams_) most = std::max(most, entry.second.scores.size());
    const TeamPrice cost = PriceOf(record.description);
    const int64_t answers = cost.once + cost.each * static_cast<int64_t>(most);
    const std::string why = "the submissions were scored a second time";
    std::string said = EndGuarantee(why, record.description);
    ASSIGN_OR_RETURN(const std::string price, TopUp(transaction, answers, why, record));
    if (GuardOf(record.description.rules()).shows_the_best)
      said += " Each team's Ladder starts again, so it learns more of the Public rows.";
    response_.set_note("Every kept submission gets a new score." + price + said);
    return answers;
  }

  absl::Status Preview() {
    return context_.store.Read([&](Transaction& transaction) {
      ASSIGN_OR_RETURN(CompetitionRecord record, Find(transaction));
      return Price(transaction, record).status();
    });
  }

  // The last few submissions are scored within the transaction, so that no more can come between.
  absl::Status Apply() {
    until_ = absl::InfiniteFuture();
    absl::Status status;
    const absl::Status committed = context_.store.Together([&](Transaction& /*shared*/) {
      status = CatchUp();
      if (status.ok() && Remaining() == 0)
        status = context_.store.Write([&](Transaction& each) { return Publish(each); });
    });
    status.Update(committed);
    if (status.ok() && response_.applied()) context_.tables.Drop(-before_.id);
    return RecordIfRefused(
        context_, NewEntry(context_, v1::EVENT_REFUSED, request_.competition(), ""), status);
  }

  absl::Status RequireNoneLeftOut() const {
    int64_t left_out = 0;
    for (const auto& [id, team] : teams_) {
      for (const SubmissionRecord& each : team.submissions)
        left_out += team.IsLeftOut(each) && !each.submission.stale() ? 1 : 0;
    }
    if (left_out == 0 || request_.drop_stale()) return absl::OkStatus();
    return Invalid(
        "%s cannot be scored again, as the file was not kept or the scorer failed. A stale score "
        "is not ranked, so its team would have to send the file again. Pass ⟦drop_stale⟧ to accept "
        "that. Nothing was changed.",
        Count(left_out, "submission"));
  }

  absl::Status Publish(Transaction& transaction) {
    ASSIGN_OR_RETURN(CompetitionRecord record, Find(transaction));
    if (IsApplied(record)) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto rescoring,
                     RequireRescoring(transaction, record.id, request_.solution_version()));
    RETURN_IF_ERROR(RequireNoneLeftOut());
    ASSIGN_OR_RETURN(const int64_t answers, Price(transaction, record));
    TakeFacts(rescoring, record.description);
    if (record.description.has_features())
      record.description.mutable_features()->set_rescorings(
          record.description.features().rescorings() + 1);
    RETURN_IF_ERROR(SaveToppedUp(transaction, answers, record));
    RETURN_IF_ERROR(ReplaceRows(transaction, record.id, rescoring.version, rescoring.table));
    for (const auto& entry : teams_)
      RETURN_IF_ERROR(PublishTeam(transaction, record, entry.second));
    RETURN_IF_ERROR(ClearRemeasured(transaction, record.id));
    response_.set_applied(true);
    return Announce(context_, transaction, record, "The solution was mended. " + response_.note());
  }

  absl::Status PublishTeam(Transaction& transaction, const CompetitionRecord& record,
                           const RescoredTeam& team) const {
    std::vector<SubmissionRecord> submissions = team.submissions;
    for (SubmissionRecord& each : submissions) {
      each.submission.set_stale(each.IsScored());
      each.submission.clear_means();
    }
    const auto once = PriceOf(record.description).once;
    std::vector<double> known_means;
    RETURN_IF_ERROR(ReleaseRemeasured(
        context_, transaction, team.record.id,
        [&](int64_t number, Measured measured, v1::LedgerEntry& entry) {
          const v1::Submission& submission = submissions.at(number - 1).submission;
          SetScores(record.description, team.record.details, known_means, std::move(measured),
                    submissions.at(number - 1), entry);
          if (submission.means_size() > 0)
            known_means.assign(submission.means().begin(), submission.means().begin() + once);
        }));
    return SaveSubmissions(transaction, record.description, submissions);
  }

  void Report() {
    for (v1::RankMove& move : RankMoves(before_.description, teams_)) {
      if (response_.moves_size() < kMostListed) *response_.add_moves() = std::move(move);
    }
    for (const auto& entry : teams_) {
      for (const SubmissionRecord& each : entry.second.submissions) {
        if (!entry.second.IsLeftOut(each) || response_.left_out_size() == kMostListed) continue;
        v1::SubmissionName& name = *response_.add_left_out();
        name.set_team(each.submission.team());
        name.set_number(each.submission.number());
      }
    }
  }

  const Context& context_;
  const Caller& caller_;
  const v1::RescoreRequest& request_;
  absl::Time until_;
  bool has_worked_ = false;
  CompetitionRecord before_;
  CompetitionRecord after_;  // With the mended solution's facts.
  std::shared_ptr<const SecretTable> mended_;
  int64_t revision_ = -1;  // Up to which the next is known.
  std::map<int64_t, RescoredTeam> teams_;
  v1::RescoreResponse response_;
};

}  // namespace

absl::StatusOr<v1::RescoreResponse> RescoreFor(absl::Duration patience, const Context& context,
                                               const Caller& caller,
                                               const v1::RescoreRequest& request) {
  return Rescorer(context, caller, request).Run(patience);
}

// The cache holds a mended solution under minus its competition's id.
absl::StatusOr<std::shared_ptr<const SecretTable>> SolutionOfVersion(const Context& context,
                                                                     int64_t version,
                                                                     CompetitionRecord& record) {
  if (version == record.description.solution_version())
    return context.tables.Get(record.id, version);
  const auto find = [&](Transaction& each) { return RequireRescoring(each, record.id, version); };
  ASSIGN_OR_RETURN(const RescoringRecord rescoring, context.store.Read(find));
  TakeFacts(rescoring, record.description);
  if (auto held = context.tables.Held(-record.id); held && held->version == version) return held;
  absl::StatusOr<SecretTable> table = LoadTable(context.store, record.id, version, rescoring.table);
  RETURN_IF_ERROR(context.store.Read(find).status());  // It may just have been replaced.
  RETURN_IF_ERROR(table.status());
  return context.tables.Put(-record.id, *std::move(table));
}

}  // namespace holdout
