// A submission is read and kept while it arrives.

#include "server/competition/data_files.h"
#include "server/competition/rescoring/mend.h"
#include "server/competition/rescoring/rescore.h"
#include "server/question/digest.h"
#include "server/store/format.h"
#include "server/store/ledger.h"
#include "server/store/sessions.h"
#include "server/store/submissions.h"
#include "tests/support/competition_core.h"

namespace holdout {
namespace {

class Arriving : public testing::Test {
 protected:
  static std::string Targets(int period) {
    return Csv("id,target", 200, [=](int id) { return id % period == 0 ? 1 : 0; });
  }

  // A valid file of exactly this size.
  static std::string Padded(size_t bytes, int period = 2) {
    const std::string spaces(bytes / 200 - 20, ' ');
    std::string csv =
        Csv("id,target", 200, [&](int id) { return (id % period == 0 ? "1" : "0") + spaces; });
    return csv.insert(csv.size() - 1, bytes - csv.size(), ' ');
  }

  void Start(const std::string& rules = "") {
    Must(core.Create("metric: 'accuracy' guard: GUARD_EXACT " + rules, Targets(2)));
    team = core.Team("a");
  }

  // In pieces that do not line up with the store's parts. `midway` runs before the last of them.
  absl::StatusOr<v1::SubmitResponse> Stream(
      const std::string& csv, const std::string& request_id = "",
      const std::function<absl::Status()>& midway = absl::OkStatus) const {
    const Pieces uneven = Evenly(PiecesOf(csv), 700'001);
    return Submit(core.context(), team,
                  CompetitionCore::About<v1::SubmitRequest>("request_id: '" + request_id + "'"),
                  {.pieces = [&]() -> absl::StatusOr<std::string> {
                    std::string piece = Must(uneven());
                    if (!piece.empty() && piece.size() < 700'001) RETURN_IF_ERROR(midway());
                    return piece;
                  }});
  }

  std::vector<SubmissionRecord> Stored() const {
    return Must(core.context().store.Read(
        [&](Transaction& transaction) { return SubmissionsOf(transaction, team.analyst_id); }));
  }

  int64_t Parts() const {
    return Must(core.context().store.Read([](Transaction& transaction) {
             return transaction.Select("SELECT count(*) FROM column_parts", {});
           }))[0][0]
        .integer;
  }

  CompetitionCore core;
  Caller team;
};

TEST_F(Arriving, AFileIsKeptWholeUnderTheDigestOfItsBytes) {
  Start();
  int period = 2;
  for (const size_t bytes : {kPartBytes - 1, kPartBytes, 4 * kPartBytes, 5 * kPartBytes + 1}) {
    const std::string csv = Padded(bytes, period++);
    const std::string id = std::to_string(bytes);
    EXPECT_EQ(Must(Stream(csv, id)).submission().file().size(), bytes);
    Store& store = core.context().store;
    EXPECT_TRUE(Must(Collect(StoredFile(store, team.competition_id, Stored().back().file))) == csv);

    RequestDigest whole;
    whole.Add(Upload{.bytes = csv});
    const auto entry = Must(store.Read([&](Transaction& transaction) {
      return FindRequest(transaction, Must(TeamSession(transaction, team.analyst_id)).id, id, "");
    }));
    EXPECT_EQ(entry.value().request_digest, whole.Finish());
  }
  EXPECT_EQ(Stored().at(0).submission.score(), 1);
}

TEST_F(Arriving, AFileThatBreaksOffOrIsWrongLeavesNothing) {
  Start();
  const int64_t parts = Parts();
  const std::string csv = Padded(5 * kPartBytes);
  EXPECT_TRUE(Fails(Stream(csv, "", [] { return absl::CancelledError("It broke off."); }),
                    Code::kCancelled, "It broke off."));
  EXPECT_TRUE(IsInvalid(Stream(csv + "200,1\n"), "1 id is unknown"));
  EXPECT_THAT(Stored(), testing::IsEmpty());
  EXPECT_EQ(Parts(), parts);
}

TEST_F(Arriving, TheQuotaHoldsForAFileOfUnstatedSize) {
  Start("file_quota: 4000000");
  const int64_t parts = Parts();
  const v1::SubmitResponse reply = Must(Stream(Padded(5 * kPartBytes)));
  EXPECT_EQ(reply.submission().score(), 1);
  EXPECT_THAT(reply.warnings(), testing::Contains(testing::HasSubstr("is not kept")));
  EXPECT_EQ(Parts(), parts);
}

TEST_F(Arriving, TheQuotaCountsAFileThatOvertookIt) {
  Start("file_quota: 4000000");
  const auto overtake = [&] { return Stream(Padded(3 * kPartBytes, 3)).status(); };
  EXPECT_FALSE(Must(Stream(Padded(3 * kPartBytes), "", overtake)).submission().has_file());
  EXPECT_TRUE(Stored().at(0).submission.has_file());
}

TEST_F(Arriving, AtMidnightItIsSentAgainRatherThanLeftUnkept) {
  Start("max_daily_submissions: 1");
  Must(Stream(Targets(3)));
  const auto wait = [&] {
    core.now += absl::Hours(24);
    return absl::OkStatus();
  };
  EXPECT_TRUE(Fails(Stream(Padded(kPartBytes), "", wait), Code::kUnavailable, "no longer is"));
  EXPECT_TRUE(Must(Stream(Padded(kPartBytes))).submission().has_file());
}

TEST_F(Arriving, ACloseMeanwhileRefusesItButNotARetry) {
  Start();
  const std::string first = Padded(2 * kPartBytes);
  Must(Stream(first, "first"));
  const auto close = [&] {
    core.Close();
    return absl::OkStatus();
  };
  EXPECT_TRUE(Fails(Stream(Padded(2 * kPartBytes, 3), "second", close), Code::kFailedPrecondition,
                    "is closed"));
  EXPECT_TRUE(Must(Stream(first, "first")).replayed());
  EXPECT_TRUE(Fails(Stream(Targets(3), "first"), Code::kAlreadyExists, "another request"));
  EXPECT_EQ(Stored().size(), 1);
}

TEST_F(Arriving, ItIsNotScoredAgainstASolutionThatWasMendedMeanwhile) {
  Start();
  const auto mend = [&] {
    const Caller owner = {.is_owner = true};
    Must(MendSolution(core.context(), owner, CompetitionCore::About<v1::MendSolutionRequest>(),
                      {.bytes = Targets(4)}));
    return Rescore(core.context(), owner,
                   CompetitionCore::About<v1::RescoreRequest>("solution_version: 1 apply: true"))
        .status();
  };
  const std::string csv = Padded(2 * kPartBytes, 4);
  EXPECT_TRUE(Fails(Stream(csv, "", mend), Code::kUnavailable, "Send the request again"));
  EXPECT_EQ(Must(Stream(csv)).submission().score(), 1);
}

}  // namespace
}  // namespace holdout
