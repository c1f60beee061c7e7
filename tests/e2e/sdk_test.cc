#include <csignal>

#include "absl/strings/str_cat.h"
#include "holdout/owner.h"
#include "tests/support/matchers.h"
#include "tests/support/process.h"

namespace holdout {
namespace {

TEST(Sdk, StreamsFilesLargerThanOneMessage) {
  constexpr int kRows = 400'000;
  const Served served(kRows);
  const std::vector<std::string> ids = Must(served.analyst.ListIds("customers"));
  ASSERT_EQ(ids.size(), kRows);

  std::string csv = "id,p\n";
  for (int row = kRows - 1; row >= 0; --row) {
    absl::StrAppend(&csv, ids[row], std::stoi(ids[row]) % 10 == 0 ? ",0.875\n" : ",0.125\n");
  }
  const TempFolder folder;
  Query query = {{{"(p > 0.5) == churned"}}, Must(File::Open(folder.Write("p.csv", csv)))};
  std::vector<int64_t> progress;
  query.with->progress = [&](int64_t sent, int64_t /*total*/) { progress.push_back(sent); };
  const v1::Answer answer = Must(served.analyst.Ask(served.session, query)).answers(0);
  EXPECT_NEAR(answer.value(), 0.9, 8 * answer.noise());
  EXPECT_GT(progress.size(), 4);
  EXPECT_EQ(progress.back(), csv.size());
  EXPECT_EQ(Must(served.analyst.ListAnswers(served.session)).at(0).file_name(), "p.csv");
}

TEST(Sdk, SendsTypedColumns) {
  constexpr int kRows = 50'000;
  const Served served(kRows);
  const std::vector<std::string> ids = Must(served.analyst.ListIds("customers"));
  std::vector<float> p;
  p.reserve(ids.size());
  for (const std::string& id : ids) p.push_back(std::stoi(id) % 4 == 0 ? 0.1F : NAN);
  const File own =
      Must(File::FromColumns("p", {{"p", std::span<const float>(p)}, {"id", std::span(ids)}}));
  const v1::Answer answer =
      Must(served.analyst.Ask(served.session, {{{"not is_missing(p) and p == 0.1"}}, own}))
          .answers(0);
  EXPECT_NEAR(answer.value(), 0.25, 8 * answer.noise());
  EXPECT_TRUE(
      IsInvalid(File::FromColumns("p", {{"id", std::span(ids)}, {"p", std::span<const float>()}}),
                "another length"));
}

TEST(Sdk, AdmitsTenThousandColumns) {
  const Served served;
  std::string header = "y";
  std::string row = "\n1";
  Query query;
  for (int i = 0; i < 10'000; ++i) {
    absl::StrAppend(&header, ",x", i);
    absl::StrAppend(&row, ",", i % 2);
    query.expressions.push_back({absl::StrCat("x", i, " == y")});
  }
  v1::NewDataset dataset;
  dataset.set_name("wide");
  dataset.mutable_policy()->set_max_answers(10'000);
  Must(Owner(served.owner).AddDataset(dataset, File::FromBytes("wide.csv", header + row + row)));
  Must(Owner(served.owner).AddGrant("team-a", "wide"));
  const v1::Session session = Must(served.analyst.OpenSession("wide"));
  EXPECT_EQ(Must(served.analyst.Ask(session.session_id(), query)).answers_size(), 10'000);
}

TEST(Sdk, AnUploadThatIsRefusedEarlyGivesTheReason) {
  const Served served;
  v1::NewDataset dataset;
  dataset.set_name("customers");
  const File file = File::FromBytes("large.csv", std::string(size_t{30} << 20, 'x'));
  EXPECT_TRUE(
      Fails(Owner(served.owner).AddDataset(dataset, file), Code::kAlreadyExists, "already"));
}

TEST(Sdk, AQueryThatIsTooLongIsBadInputAndNoRefusal) {
  const Served served;
  const Query query = {std::vector<Expression>(40, {"1" + std::string(120'000, ' ')})};
  EXPECT_TRUE(IsInvalid(served.analyst.Ask(served.session, query), "longer than the limit"));
}

TEST(Sdk, ACallEndsAtItsDeadline) {
  Served served;
  const Client hasty = Must(Client::Connect({.server = served.daemon.address(),
                                             .token = served.token,
                                             .timeout = absl::Milliseconds(300)}));
  served.daemon.Signal(SIGSTOP);
  EXPECT_TRUE(Fails(hasty.AskOne(served.session, "churned"), Code::kDeadlineExceeded,
                    "did not reply within the timeout of 300ms"));
}

TEST(Sdk, RefusesOptionsThatCannotWork) {
  EXPECT_TRUE(IsInvalid(Client::Connect({.server = "http://127.0.0.1:1"}), "HOST:PORT"));
  EXPECT_TRUE(IsInvalid(Client::Connect({.timeout = absl::ZeroDuration()}), "timeout"));
  EXPECT_TRUE(Fails(Client::Connect({.token = "two\nlines"}), Code::kUnauthenticated, "cannot be"));
  EXPECT_TRUE(IsInvalid(File::Open("/"), "Is a directory"));
}

TEST(Sdk, TheExampleAsksUntilItIsRefused) {
  const Served served;
  const std::string token = Must(Owner(served.owner).AddAnalyst("team-b", "customers")).token();
  const Finished outcome =
      RunProgram("ask_until_refused", {"customers", "age > 40"},
                 {"HOLDOUT_SERVER=" + served.daemon.address(), "HOLDOUT_TOKEN=" + token});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::EndsWith("Refused after 100 answers.\n"));
}

}  // namespace
}  // namespace holdout
