#include "holdout/v1/competition_service.grpc.pb.h"
#include "server/access/upload.h"
#include "server/competition/create.h"
#include "server/competition/leaderboard.h"
#include "server/competition/owner.h"
#include "server/competition/sample_submission.h"
#include "server/competition/submissions.h"
#include "server/competition/submit.h"
#include "server/competition/teams.h"
#include "server/rpc/calls.h"
#include "server/rpc/services.h"

namespace holdout {
namespace {

class CompetitionService final : public v1::CompetitionService::Service {
 public:
  explicit CompetitionService(const Context& context) : context_(context) {}

  grpc::Status CreateCompetition(grpc::ServerContext* call,
                                 grpc::ServerReader<v1::CreateCompetitionRequest>* stream,
                                 v1::CreateCompetitionResponse* response) override {
    return Serve(context_, *call, Allow::kOwnerOnly, *response,
                 [&](const Visit& visit) -> absl::StatusOr<v1::CreateCompetitionResponse> {
                   v1::CreateCompetitionRequest first;
                   if (!stream->Read(&first)) return Invalid("The stream held no message.");
                   RETURN_IF_ERROR(CheckNewCompetition(context_, first).status());
                   ASSIGN_OR_RETURN(Upload upload,
                                    ReceiveFile(visit, first, *stream, kMaxDatasetBytes));
                   return holdout::CreateCompetition(context_, first, std::move(upload));
                 });
  }

  grpc::Status AddTeams(grpc::ServerContext* call, const v1::AddTeamsRequest* request,
                        v1::AddTeamsResponse* response) override {
    return Serve(context_, *call, Allow::kOwnerOnly, *response,
                 [&](const Caller& /*owner*/) { return holdout::AddTeams(context_, *request); });
  }

  grpc::Status ListTeams(grpc::ServerContext* call, const v1::ListTeamsRequest* request,
                         v1::ListTeamsResponse* response) override {
    return Serve(context_, *call, Allow::kOwnerOnly, *response,
                 [&](const Caller& /*owner*/) { return holdout::ListTeams(context_, *request); });
  }

  grpc::Status TestSubmission(grpc::ServerContext* call,
                              grpc::ServerReader<v1::TestSubmissionRequest>* stream,
                              v1::TestSubmissionResponse* response) override {
    return Serve(context_, *call, Allow::kOwnerOnly, *response,
                 [&](const Visit& visit) -> absl::StatusOr<v1::TestSubmissionResponse> {
                   v1::TestSubmissionRequest first;
                   ASSIGN_OR_RETURN(Upload upload, ReceiveAll(visit, first, *stream));
                   return holdout::TestSubmission(context_, first, std::move(upload));
                 });
  }

  grpc::Status CloseCompetition(grpc::ServerContext* call,
                                const v1::CloseCompetitionRequest* request,
                                v1::CloseCompetitionResponse* response) override {
    return Serve(context_, *call, Allow::kOwnerOnly, *response, [&](const Caller& /*owner*/) {
      return holdout::CloseCompetition(context_, *request);
    });
  }

  grpc::Status DeleteCompetition(grpc::ServerContext* call,
                                 const v1::DeleteCompetitionRequest* request,
                                 v1::DeleteCompetitionResponse* response) override {
    return Serve(context_, *call, Allow::kOwnerOnly, *response, [&](const Caller& /*owner*/) {
      return holdout::DeleteCompetition(context_, *request);
    });
  }

  grpc::Status ListCompetitions(grpc::ServerContext* call,
                                const v1::ListCompetitionsRequest* /*request*/,
                                v1::ListCompetitionsResponse* response) override {
    return Serve(context_, *call, Allow::kTeams, *response,
                 [&](const Caller& caller) { return holdout::ListCompetitions(context_, caller); });
  }

  grpc::Status GetCompetition(grpc::ServerContext* call, const v1::GetCompetitionRequest* request,
                              v1::GetCompetitionResponse* response) override {
    return Serve(context_, *call, Allow::kTeams, *response, [&](const Caller& caller) {
      return holdout::GetCompetition(context_, caller, *request);
    });
  }

  grpc::Status GetSampleSubmission(grpc::ServerContext* call,
                                   const v1::GetSampleSubmissionRequest* request,
                                   v1::GetSampleSubmissionResponse* response) override {
    return Serve(context_, *call, Allow::kTeams, *response, [&](const Caller& caller) {
      return holdout::GetSampleSubmission(context_, caller, *request);
    });
  }

  grpc::Status Submit(grpc::ServerContext* call, grpc::ServerReader<v1::SubmitRequest>* stream,
                      v1::SubmitResponse* response) override {
    return Serve(context_, *call, Allow::kTeams, *response,
                 [&](const Visit& visit) -> absl::StatusOr<v1::SubmitResponse> {
                   v1::SubmitRequest first;
                   ASSIGN_OR_RETURN(Upload upload, ReceiveAll(visit, first, *stream));
                   return holdout::Submit(context_, visit.caller, first, std::move(upload));
                 });
  }

  grpc::Status ListSubmissions(grpc::ServerContext* call, const v1::ListSubmissionsRequest* request,
                               v1::ListSubmissionsResponse* response) override {
    return Serve(context_, *call, Allow::kTeams, *response, [&](const Caller& caller) {
      return holdout::ListSubmissions(context_, caller, *request);
    });
  }

  grpc::Status ChooseFinals(grpc::ServerContext* call, const v1::ChooseFinalsRequest* request,
                            v1::ChooseFinalsResponse* response) override {
    return Serve(context_, *call, Allow::kTeams, *response, [&](const Caller& caller) {
      return holdout::ChooseFinals(context_, caller, *request);
    });
  }

  grpc::Status GetLeaderboard(grpc::ServerContext* call, const v1::GetLeaderboardRequest* request,
                              v1::GetLeaderboardResponse* response) override {
    return Serve(context_, *call, Allow::kTeams, *response, [&](const Caller& caller) {
      return holdout::GetLeaderboard(context_, caller, *request);
    });
  }

 private:
  const Context& context_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCompetitionService(const Context& context) {
  return std::make_unique<CompetitionService>(context);
}

}  // namespace holdout
