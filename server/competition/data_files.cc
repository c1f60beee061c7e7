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
  } else if (seat.team.id == 0 ||
             (!request.team().empty() && request.team() != seat.team.details.name())) {
    return absl::PermissionDeniedError("A team may read only its own submissions.");
  }
  ASSIGN_OR_RETURN(const auto submissions, SubmissionsOf(transaction, seat.team.id));
  if (request.submission() < 1 || request.submission() > std::ssize(submissions))
    return absl::NotFoundError(
        absl::StrCat("The team has no submission ", request.submission(), "."));
  const SubmissionRecord& sent = submissions[request.submission() - 1];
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
  if (!job) return absl::NotFoundError("That job has been done.");
  return FoundFile{job->job, std::nullopt};
}

}  // namespace

Pieces StoredFile(Store& store, int64_t competition_id, int64_t file) {
  return
      [&store, competition_id, file, part = int64_t{0}]() mutable -> absl::StatusOr<std::string> {
        if (part < 0) return "";
        ASSIGN_OR_RETURN(std::string bytes, store.Read([&](Transaction& transaction) {
          return ReadFilePart(transaction, competition_id, file, part);
        }));
        part = bytes.size() < kPartBytes ? -1 : part + 1;
        return bytes;
      };
}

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
  const Pieces parts = Evenly(bytes, kPartBytes);
  absl::Status kept;
  bool whole = false;
  // The file is kept as it arrives, while the search reads it.
  const Pieces keeping = [&]() -> absl::StatusOr<std::string> {
    if (whole || !kept.ok()) return kept.ok() ? absl::StatusOr<std::string>("") : kept;
    absl::StatusOr<std::string> part = parts();
    kept = part.ok() ? draft.AddPart(*part) : part.status();
    if (!kept.ok()) return kept;
    file.set_size(file.size() + std::ssize(*part));
    whole = part->size() < kPartBytes;
    return part;
  };
  if (!request.data_checked() && !first_seen.description.closed()) {
    const absl::Status searched =
        RefuseLeakedTargets(context, caller, first_seen, file.name(), keeping);
    RETURN_IF_ERROR(kept);
    RETURN_IF_ERROR(searched);
  }
  while (!whole) RETURN_IF_ERROR(keeping().status());
  RETURN_IF_ERROR(draft.Finish());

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

// A page token names the file too, so that a download never mixes two versions of one.
absl::StatusOr<v1::ReadFileResponse> ReadFile(const Context& context, const Caller& caller,
                                              const v1::ReadFileRequest& request) {
  if (request.has_solution_version()) return ReadSolutionForAScorer(context, caller, request);
  ASSIGN_OR_RETURN(const int64_t place, ParsePageToken(request.page_token()));
  return context.store.Read([&](Transaction& transaction) -> absl::StatusOr<v1::ReadFileResponse> {
    ASSIGN_OR_RETURN(const TeamSeat seat, RequireSeat(transaction, caller, request.competition()));
    ASSIGN_OR_RETURN(const FoundFile found,
                     FindFile(transaction, seat, caller, request, context.now()));
    const int64_t file = found.number;
    const int64_t part = place == 0 ? 0 : place - ColumnIndex(file, 0);
    if (part < 0)
      return absl::FailedPreconditionError("The file has just been replaced. Start again.");
    v1::ReadFileResponse response;
    if (found.size) response.set_size(*found.size);
    ASSIGN_OR_RETURN(*response.mutable_data(),
                     ReadFilePart(transaction, seat.competition.id, file, part));
    if (response.data().size() == kPartBytes)
      response.set_next_page_token(absl::StrCat(ColumnIndex(file, part + 1)));
    return response;
  });
}

}  // namespace holdout
