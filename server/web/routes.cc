#include "server/web/routes.h"

#include "absl/strings/str_cat.h"
#include "server/access/call_job.h"
#include "server/access/catalog.h"
#include "server/access/sessions.h"
#include "server/admin/analysts.h"
#include "server/benchmark/board.h"
#include "server/benchmark/views.h"
#include "server/competition/board/grades.h"
#include "server/competition/board/leaderboard.h"
#include "server/competition/changes.h"
#include "server/competition/create.h"
#include "server/competition/data_files.h"
#include "server/competition/owner.h"
#include "server/competition/rescoring/mend.h"
#include "server/competition/rescoring/rescore.h"
#include "server/competition/submissions/sample_submission.h"
#include "server/competition/submissions/scorer_jobs.h"
#include "server/competition/submissions/similar.h"
#include "server/competition/submissions/submissions.h"
#include "server/competition/submissions/submit.h"
#include "server/competition/teams/team_changes.h"
#include "server/competition/teams/teams.h"
#include "server/competition/update.h"
#include "server/runs/features.h"
#include "server/runs/model_runs.h"
#include "server/testset/packages.h"
#include "server/web/api_call.h"
#include "server/web/markdown.h"
#include "server/wire/exports.h"

namespace holdout {
namespace {

constexpr const char* kCsv = "text/csv; charset=utf-8";

template <typename Request, auto kJob>
absl::StatusOr<HttpResponse> Plain(ApiCall& call) {
  ASSIGN_OR_RETURN(const Request request, call.Read<Request>());
  return call.Reply(CallJob(kJob, call.context(), call.caller(), request));
}

template <typename Request, auto kJob, auto kOpen, int64_t kMaxBytes>
absl::StatusOr<HttpResponse> WithAFile(ApiCall& call) {
  ASSIGN_OR_RETURN(Request request, call.Read<Request>(/*is_a_file=*/true));
  *request.mutable_file() = call.FileOptions();
  ASSIGN_OR_RETURN(auto file, call.Open(kOpen, kMaxBytes));
  return call.Reply(kJob(call.context(), call.caller(), request, std::move(file)));
}

constexpr auto kSubmitBody = WithAFile<v1::SubmitRequest, Submit, OpenUpload, kMaxAnalystFileBytes>;

// Every page of a reply, as one file.
template <typename Request, auto kJob, auto kAsCsv>
absl::StatusOr<HttpResponse> WholeAsCsv(ApiCall& call) {
  constexpr int64_t kMostBytes = 64 << 20;
  ASSIGN_OR_RETURN(Request request, call.Read<Request>());
  HttpResponse whole = {"", kCsv};
  request.clear_page_token();
  do {
    ASSIGN_OR_RETURN(const auto page, CallJob(kJob, call.context(), call.caller(), request));
    const std::string csv = kAsCsv(page);
    whole.body.append(csv, whole.body.empty() ? 0 : csv.find('\n') + 1);
    if (std::ssize(whole.body) > kMostBytes)
      return Invalid(
          "The file would be larger than the page's limit of 64 MiB. The command line has no such "
          "limit.");
    RETURN_IF_ERROR(call.caller().hold(3 * std::ssize(whole.body)));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return whole;
}

// It is sent as plain text, so that only the page makes anything of it.
absl::StatusOr<HttpResponse> Description(ApiCall& call) {
  ASSIGN_OR_RETURN(const auto request, call.Read<v1::GetCompetitionRequest>());
  ASSIGN_OR_RETURN(const auto reply, GetPublicCompetition(call.context(), request));
  return HttpResponse{MarkdownAsHtml(reply.competition().rules().description())};
}

absl::StatusOr<HttpResponse> PreviewDescription(ApiCall& call) {
  ASSIGN_OR_RETURN(const v1::Rules rules, call.Read<v1::Rules>());
  RETURN_IF_ERROR(CheckFileSize(std::ssize(rules.description()), 65'536));
  return HttpResponse{MarkdownAsHtml(rules.description())};
}

absl::StatusOr<HttpResponse> Join(ApiCall& call) {
  ASSIGN_OR_RETURN(const auto request, call.Read<v1::JoinCompetitionRequest>());
  return call.Reply(JoinCompetition(call.context(), call.request().address, request));
}

// Whatever a file holds, a browser saves it and does not show it. `first` is the reply to
// `request`.
template <auto kJob, typename Request, typename Page>
absl::StatusOr<HttpResponse> Attachment(const ApiCall& call, const std::string& name,
                                        Request request, Page first) {
  if (!request.page_token().empty()) return Invalid("A download is the whole of a file.");
  std::string disposition = "attachment; filename*=UTF-8''";
  for (const uint8_t byte : name) absl::StrAppendFormat(&disposition, "%%%02X", byte);
  request.set_page_token(first.next_page_token());
  const Pieces rest = [&context = call.context(), caller = call.caller(),
                       request]() mutable -> absl::StatusOr<std::string> {
    if (request.page_token().empty()) return "";
    ASSIGN_OR_RETURN(Page page, kJob(context, caller, request));
    request.set_page_token(page.next_page_token());
    return std::move(*page.mutable_data());
  };
  return HttpResponse{.body = std::move(*first.mutable_data()),
                      .type = "application/octet-stream",
                      .headers = {{"Content-Disposition", disposition}},
                      .rest = rest,
                      .size = first.size()};
}

absl::StatusOr<HttpResponse> Download(ApiCall& call) {
  ASSIGN_OR_RETURN(const auto request, call.Read<v1::ReadFileRequest>());
  ASSIGN_OR_RETURN(v1::ReadFileResponse first, ReadFile(call.context(), call.caller(), request));
  if (!first.has_size()) return Invalid("A download is a data file or a submitted one.");
  return Attachment<ReadFile>(call, request.name().empty() ? "submission" : request.name(), request,
                              std::move(first));
}

absl::StatusOr<HttpResponse> DownloadSample(ApiCall& call) {
  ASSIGN_OR_RETURN(auto request, call.Read<v1::ReadRunFileRequest>());
  request.set_part(v1::RUN_FILE_SAMPLE);
  ASSIGN_OR_RETURN(v1::ReadRunFileResponse first,
                   ReadRunFile(call.context(), call.caller(), request));
  return Attachment<ReadRunFile>(call, "sample", request, std::move(first));
}

absl::StatusOr<HttpResponse> Create(ApiCall& call) {
  ASSIGN_OR_RETURN(const auto request, call.Read<v1::CreateCompetitionRequest>(true));
  RETURN_IF_ERROR(CheckNewCompetition(call.context(), request).status());
  ASSIGN_OR_RETURN(Upload upload, call.Open(OpenWhole, kMaxDatasetBytes));
  return call.Reply(CreateCompetition(call.context(), request, std::move(upload)));
}

std::vector<Route> PublicRoutes() {
  using enum Audience;
  const std::string competitions = "/api/v1/competitions";
  const std::string benchmarks = "/api/v1/benchmarks";
  return {
      {"ListCompetitions", kAnyone, "GET", competitions,
       Plain<v1::ListCompetitionsRequest, ListPublicCompetitions>},
      {"GetCompetition", kAnyone, "GET", competitions + "/*",
       Plain<v1::GetCompetitionRequest, GetPublicCompetition>},
      {"GetDescription", kAnyone, "GET", competitions + "/*/description", Description},
      {"GetLeaderboard", kAnyone, "GET", competitions + "/*/leaderboard",
       Plain<v1::GetLeaderboardRequest, GetPublicLeaderboard>},
      {"JoinCompetition", kAnyone, "POST", competitions + "/*/teams", Join},
      {"ListChanges", kTeam, "GET", competitions + "/*/changes",
       Plain<v1::ListChangesRequest, ListChanges>},
      {"ReadFile", kTeam, "GET", competitions + "/*/file", Download},
      {"GetSampleSubmission", kTeam, "GET", competitions + "/*/sample",
       Plain<v1::GetSampleSubmissionRequest, GetSampleSubmission>},
      {"ListSubmissions", kTeam, "GET", competitions + "/*/submissions",
       Plain<v1::ListSubmissionsRequest, ListSubmissions>},
      {"Submit", kTeam, "POST", competitions + "/*/submissions", kSubmitBody},
      {"ChooseFinals", kTeam, "PUT", competitions + "/*/finals",
       Plain<v1::ChooseFinalsRequest, ChooseFinals>},
      {"SendPackage", kTeam, "POST", competitions + "/*/runs",
       WithAFile<v1::SendPackageRequest, SendPackage, OpenStream, kMaxPackageBytes>},
      {"ListModelRuns", kTeam, "GET", competitions + "/*/runs",
       Plain<v1::ListModelRunsRequest, ListModelRuns>},
      {"GetModelRun", kTeam, "GET", competitions + "/*/run",
       Plain<v1::GetModelRunRequest, GetModelRun>},
      {"UpdateModelRun", kTeam, "PUT", competitions + "/*/run",
       Plain<v1::UpdateModelRunRequest, UpdateModelRun>},
      {"ReadRunFile", kTeam, "GET", competitions + "/*/sample-features", DownloadSample},
      {"ListBenchmarks", kAnyone, "GET", benchmarks,
       Plain<v1::ListBenchmarksRequest, ListPublicBenchmarks>},
      {"GetBoard", kAnyone, "GET", benchmarks + "/*/board",
       Plain<v1::GetBoardRequest, GetPublicBoard>},
      {"GetBoardCsv", kAnyone, "GET", benchmarks + "/*/board.csv",
       WholeAsCsv<v1::GetBoardRequest, GetPublicBoard, BoardCsv>},
  };
}

Route HostRoute(const char* name, absl::StatusOr<HttpResponse> (*answer)(ApiCall&)) {
  return {name, Audience::kHost, "POST", absl::StrCat("/api/v1/host/", name), answer};
}

#define HOLDOUT_HOST_ROUTE(Method) HostRoute(#Method, Plain<v1::Method##Request, Method>)

std::vector<Route> WithTheHosts(std::vector<Route> routes) {
  routes.insert(
      routes.end(),
      {HostRoute("CreateCompetition", Create),
       HostRoute("AddDataFile",
                 WithAFile<v1::AddDataFileRequest, AddDataFile, OpenStream, kMaxDatasetBytes>),
       HostRoute("SetFeatures",
                 WithAFile<v1::SetFeaturesRequest, SetFeatures, OpenStream, kMaxDatasetBytes>),
       HOLDOUT_HOST_ROUTE(SetRunner),
       HOLDOUT_HOST_ROUTE(ListModelRuns),
       HOLDOUT_HOST_ROUTE(GetModelRun),
       HOLDOUT_HOST_ROUTE(UpdateModelRun),
       HostRoute("Submit", kSubmitBody),
       HostRoute("MendSolution",
                 WithAFile<v1::MendSolutionRequest, MendSolution, OpenWhole, kMaxDatasetBytes>),
       HostRoute("ReadFile", Download),
       HostRoute("PreviewDescription", PreviewDescription),
       HostRoute("GetBoardCsv", WholeAsCsv<v1::GetBoardRequest, GetBoard, BoardCsv>),
       HostRoute("ExportSubmissions",
                 WholeAsCsv<v1::ListSubmissionsRequest, ListSubmissions, SubmissionsCsv>),
       HOLDOUT_HOST_ROUTE(ListCompetitions),
       HOLDOUT_HOST_ROUTE(GetCompetition),
       HOLDOUT_HOST_ROUTE(GetLeaderboard),
       HOLDOUT_HOST_ROUTE(GetSampleSubmission),
       HOLDOUT_HOST_ROUTE(ListChanges),
       HOLDOUT_HOST_ROUTE(ListSubmissions),
       HOLDOUT_HOST_ROUTE(UpdateCompetition),
       HOLDOUT_HOST_ROUTE(ListTeams),
       HOLDOUT_HOST_ROUTE(AddTeams),
       HOLDOUT_HOST_ROUTE(UpdateTeam),
       HOLDOUT_HOST_ROUTE(MergeTeams),
       HOLDOUT_HOST_ROUTE(ReplaceToken),
       HOLDOUT_HOST_ROUTE(AddScorer),
       HOLDOUT_HOST_ROUTE(Rescore),
       HOLDOUT_HOST_ROUTE(ListSimilar),
       HOLDOUT_HOST_ROUTE(GetGrades),
       HOLDOUT_HOST_ROUTE(ListDatasets),
       HOLDOUT_HOST_ROUTE(ListSessions),
       HOLDOUT_HOST_ROUTE(ListBenchmarks),
       HOLDOUT_HOST_ROUTE(GetBenchmark),
       HOLDOUT_HOST_ROUTE(GetBoard),
       HOLDOUT_HOST_ROUTE(CloseCompetition),
       HOLDOUT_HOST_ROUTE(DeleteCompetition)});
  return routes;
}

}  // namespace

const std::vector<Route>& Routes() {
  static const std::vector<Route> routes = WithTheHosts(PublicRoutes());
  return routes;
}

}  // namespace holdout
