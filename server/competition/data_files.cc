#include "server/competition/data_files.h"

#include "absl/algorithm/container.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/paging.h"
#include "server/competition/changes.h"
#include "server/competition/rules.h"
#include "server/competition/solution/leaked_targets.h"
#include "server/competition/submissions/scorer_jobs.h"
#include "server/competition/teams/teams.h"
#include "server/store/drafts.h"
#include "server/store/format.h"
#include "server/store/jobs.h"
#include "server/store/submissions.h"
#include "server/table/text.h"

namespace holdout {
namespace {

constexpr int kMaxDataFiles = 100;

// Teams save it under this name.
absl::Status CheckFileName(const std::string& name) {
  if (!name.empty() && name.size() <= 200 && Excerpt(name, 200) == name && Trim(name) == name &&
      name[0] != '.' && name.find_first_of("/\\") == std::string::npos)
    return absl::OkStatus();
  return Invalid(
      "%s cannot name a data file. Use up to 200 bytes of printable text, with no slash, and no "
      "dot at the start.",
      Quoted(name));
}

struct FoundFile {
  int64_t number = 0;
  std::optional<int64_t> size;
};

absl::StatusOr<FoundFile> FindDataFile(const v1::Competition& competition, const Caller& caller,
                                       const std::string& name, absl::Time now) {
  if (!caller.is_owner) RETURN_IF_ERROR(RequireStarted(competition, now));
  for (const v1::DataFile& file : competition.files()) {
    if (file.name() == name) return FoundFile{file.number(), file.size()};
  }
  return absl::NotFoundError(absl::StrCat("There is no data file ", Quoted(name), "."));
}

absl::StatusOr<FoundFile> FindSubmittedFile(Transaction& transaction, TeamSeat seat,
                                            const Caller& caller,
                                            const v1::ReadFileRequest& request) {
  if (caller.is_owner) {
    ASSIGN_OR_RETURN(seat.team, RequireTeamNamed(transaction, seat.competition, request.team()));
  } else if (seat.competition.description.has_features()) {
    return absl::PermissionDeniedError(
        "The features are secret, so only the owner sees what a package wrote.");
  } else if (seat.team.id == 0 ||
             (!request.team().empty() && request.team() != seat.team.details.name())) {
    return absl::PermissionDeniedError("A team may read only its own submissions.");
  }
  ASSIGN_OR_RETURN(const auto submissions,
                   SomeSubmissionsOf(transaction, seat.team.id, {.number = request.submission()}));
  if (submissions.empty())
    return absl::NotFoundError(
        absl::StrCat("The team has no submission ", request.submission(), "."));
  const SubmissionRecord& sent = submissions[0];
  if (sent.file != 0) return FoundFile{sent.file, sent.submission.file().size()};
  return absl::FailedPreconditionError(
      absl::StrCat("The file of submission ", request.submission(), " was not kept."));
}

absl::StatusOr<FoundFile> FindFile(Transaction& transaction, const TeamSeat& seat,
                                   const Caller& caller, const v1::ReadFileRequest& request,
                                   absl::Time now) {
  if (request.submission() != 0) return FindSubmittedFile(transaction, seat, caller, request);
  if (request.job() == 0)
    return FindDataFile(seat.competition.description, caller, request.name(), now);
  if (seat.team.id != 0) return absl::PermissionDeniedError("Only the scorer may read a job.");
  ASSIGN_OR_RETURN(const auto job, FindJob(transaction, seat.competition.id, request.job()));
  if (!job || job->run != 0) return absl::NotFoundError("That job has been done.");
  return FoundFile{job->job, std::nullopt};
}

}  // namespace

absl::StatusOr<v1::AddDataFileResponse> AddDataFile(const Context& context, const Caller& caller,
                                                    const v1::AddDataFileRequest& request,
                                                    const Pieces& bytes) {
  v1::AddDataFileResponse response;
  v1::DataFile& file = *response.mutable_file();
  file.set_name(request.file().name());
  RETURN_IF_ERROR(CheckFileName(file.name()));
  const auto find = [&](Transaction& each) {
    return RequireCompetition(each, request.competition());
  };
  ASSIGN_OR_RETURN(const CompetitionRecord first_seen, context.store.Read(find));

  Draft draft(context.store, first_seen.id);
  const Pieces counted = [&] {
    absl::StatusOr<std::string> piece = bytes();
    if (piece.ok()) file.set_size(file.size() + std::ssize(*piece));
    return piece;
  };
  RETURN_IF_ERROR(draft.AddWhileReading(counted, [&](const Pieces& content) {
    if (request.data_checked() || first_seen.description.closed()) return absl::OkStatus();
    // It reads a table 32 MiB at a time, and the file may be packed.
    RETURN_IF_ERROR(caller.hold(std::min<int64_t>(100 * request.file().size(), 800 << 20)));
    return RefuseLeakedTargets(context, caller, first_seen, file.name(), content);
  }));
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(CompetitionRecord record, find(transaction));
    if (record.id != first_seen.id) return DatasetDeleted();
    ASSIGN_OR_RETURN(const int64_t number, draft.Publish(transaction));
    file.set_number(number);
    auto& files = *record.description.mutable_files();
    const auto old =
        absl::c_find_if(files, [&](const auto& each) { return each.name() == file.name(); });
    const bool replaces = old != files.end();
    if (replaces) RETURN_IF_ERROR(DropFile(transaction, record.id, old->number()));
    (replaces ? *old : *files.Add()) = file;
    if (files.size() > kMaxDataFiles)
      return Invalid("A competition has at most %d data files. Put some in a zip.", kMaxDataFiles);
    RETURN_IF_ERROR(SaveCompetition(transaction, record));
    return Announce(
        context, transaction, record,
        absl::StrCat("The data file ", file.name(), " was ", replaces ? "replaced." : "added."));
  }));
  return response;
}

absl::StatusOr<v1::ReadFileResponse> ReadFile(const Context& context, const Caller& caller,
                                              const v1::ReadFileRequest& request) {
  if (request.has_solution_version()) return ReadSolutionForAScorer(context, caller, request);

  return context.store.Read([&](Transaction& transaction) -> absl::StatusOr<v1::ReadFileResponse> {
    ASSIGN_OR_RETURN(const TeamSeat seat, RequireSeat(transaction, caller, request.competition()));
    ASSIGN_OR_RETURN(const FoundFile found,
                     FindFile(transaction, seat, caller, request, context.now()));
    v1::ReadFileResponse response;
    if (found.size) response.set_size(*found.size);
    RETURN_IF_ERROR(ReadPageOfFile(transaction, seat.competition.id, found.number,
                                   request.page_token(), response));
    return response;
  });
}

}  // namespace holdout
