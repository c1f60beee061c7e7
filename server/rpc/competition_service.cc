#include "holdout/v1/competition_service.grpc.pb.h"
#include "server/access/upload.h"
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
    return Serve(
        context_, *call, Allow::kOwnerOnly, *response,
        [&](const AdmittedCall& admitted) -> absl::StatusOr<v1::CreateCompetitionResponse> {
          v1::CreateCompetitionRequest first;
          RETURN_IF_ERROR(ReadFirst(admitted, *stream, first));
          RETURN_IF_ERROR(CheckNewCompetition(context_, first).status());
          ASSIGN_OR_RETURN(Upload upload, ReceiveFile(admitted, first, *stream, kMaxDatasetBytes));
          return holdout::CreateCompetition(context_, first, std::move(upload));
        });
  }

  grpc::Status JoinCompetition(grpc::ServerContext* call, const v1::JoinCompetitionRequest* request,
                               v1::JoinCompetitionResponse* response) override {
    const RequestTimer timer(MethodOf(*response));
    return Deliver(timer, WordingOf(*call), Caught([&] {
                     return holdout::JoinCompetition(context_, AddressOf(*call), *request);
                   }),
                   *response);
  }

  HOLDOUT_FILE_METHOD(MendSolution, Allow::kOwnerOnly, OpenWhole, kMaxDatasetBytes)
  HOLDOUT_FILE_METHOD(Submit, Allow::kTeams, OpenUpload, kMaxAnalystFileBytes)
  HOLDOUT_FILE_METHOD(AddDataFile, Allow::kOwnerOnly, OpenStream, kMaxDatasetBytes)
  HOLDOUT_FILE_METHOD(ReportJob, Allow::kScorers, OpenWhole, kMaxAnalystFileBytes)
  HOLDOUT_FILE_METHOD(TestSubmission, Allow::kOwnerOnly, OpenWhole, kMaxAnalystFileBytes)

  HOLDOUT_UNARY_METHOD(AddTeams, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(ListTeams, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(CloseCompetition, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(DeleteCompetition, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(UpdateCompetition, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(UpdateTeam, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(MergeTeams, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(Rescore, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(ListSimilar, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(GetGrades, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(AddScorer, Allow::kOwnerOnly)
  HOLDOUT_UNARY_METHOD(TakeJob, Allow::kScorers)
  HOLDOUT_UNARY_METHOD(ReadFile, Allow::kTeamsAndScorers)
  HOLDOUT_UNARY_METHOD(GetCompetition, Allow::kTeamsAndScorers)
  HOLDOUT_UNARY_METHOD(ListChanges, Allow::kTeams)
  HOLDOUT_UNARY_METHOD(ListCompetitions, Allow::kTeams)
  HOLDOUT_UNARY_METHOD(GetSampleSubmission, Allow::kTeams)
  HOLDOUT_UNARY_METHOD(ListSubmissions, Allow::kTeams)
  HOLDOUT_UNARY_METHOD(ChooseFinals, Allow::kTeams)
  HOLDOUT_UNARY_METHOD(GetLeaderboard, Allow::kTeams)

 private:
  const Context& context_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCompetitionService(const Context& context) {
  return std::make_unique<CompetitionService>(context);
}

}  // namespace holdout
