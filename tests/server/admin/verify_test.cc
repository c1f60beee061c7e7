#include "server/admin/verify.h"

#include "server/session/query.h"
#include "tests/support/competition_core.h"

namespace holdout {
namespace {

std::vector<std::string> ProblemsAfter(const std::string& sql) {
  CompetitionCore server;
  server.Add("name: 'd' policy { mechanism: MECHANISM_THRESHOLDOUT } total_epsilon: 2",
             CustomersCsv(1000));
  const Seat seat = server.Sit("a", "d");
  v1::QueryRequest request = seat.Request({"churned"});
  request.mutable_expressions(0)->set_guess(0.2);
  Must(AnswerQuery(server.context(), seat.caller, request));
  const std::string labels = Csv("id,y", 100, [](int id) { return id % 2; });
  Must(server.Create("metric: 'accuracy' guard: GUARD_EXACT", labels));
  Must(server.Send(server.Team("t"), labels));
  server.Add("name: 'gaussian' total_epsilon: 2", labels);
  server.Register("b", "gaussian");
  Must(server.context().store.Write(
      [&](Transaction& transaction) { return transaction.Execute(sql); }));
  return Must(Verify(server.context().store)).problems;
}

TEST(Verify, FindsEveryKindOfDrift) {
  EXPECT_THAT(ProblemsAfter("SELECT 1"), testing::IsEmpty());
  for (
      const auto& [sql, problem] : std::vector<std::pair<std::string, std::string>>{
          {"UPDATE sessions SET answers_used = 0", "has 0 answers used, but the ledger gives 1"},
          {"UPDATE sessions SET corrections_used = 7", "has 7 corrections used"},
          {"UPDATE grants SET sessions_opened = 0", "has 0 sessions opened"},
          {"UPDATE grants SET rho_reserved = 0", "reserves less than it costs"},
          {"UPDATE grants SET rho_reserved = 100", "is over its total"},
          {"UPDATE grants SET policy = (SELECT policy FROM grants WHERE id = 2)", "another policy"},
          {"DELETE FROM sessions WHERE sequence = 2", "in the ledger alone"},
          {"DELETE FROM submissions", "has 0 submissions"},
          {"DELETE FROM column_parts WHERE column_index = 1", "damaged column"},
          {"UPDATE column_parts SET sealed_bytes = (SELECT sealed_bytes FROM column_parts WHERE "
           "column_index = "
           "3)",
           "damaged part 0"},
          {"UPDATE mechanism_states SET sealed_state = (SELECT sealed_submission FROM submissions)",
           "damaged state"}}) {
    EXPECT_THAT(ProblemsAfter(sql), testing::Contains(testing::HasSubstr(problem))) << sql;
  }
}

}  // namespace
}  // namespace holdout
