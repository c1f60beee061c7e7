#include "server/admin/verify.h"

#include <cmath>
#include <map>

#include "absl/strings/str_cat.h"
#include "server/access/budget.h"
#include "server/admin/verify_purses.h"
#include "server/mechanism/cost.h"
#include "server/store/analysts.h"
#include "server/store/competitions.h"
#include "server/store/drafts.h"
#include "server/store/format.h"
#include "server/store/ledger.h"
#include "server/store/models.h"
#include "server/store/submissions.h"
#include "server/store/tables.h"
#include "server/store/teams.h"

namespace holdout {
namespace {

// What the owner granted. Whether there are other analysts changes with time.
std::string Terms(v1::Policy policy) {
  policy.clear_other_analysts();
  return policy.SerializeAsString();
}

class Auditor {
 public:
  explicit Auditor(Transaction& transaction) : transaction_(transaction) {}

  absl::StatusOr<Findings> Run() {
    for (int64_t after = 0;;) {
      ASSIGN_OR_RETURN(const std::vector<LedgerRecord> page, LedgerAfter(transaction_, {}, after));
      if (page.empty()) break;
      for (const LedgerRecord& record : page) Replay(record.entry);
      after = page.back().entry.sequence();
    }
    RETURN_IF_ERROR(CheckSessions());
    ASSIGN_OR_RETURN(const auto analysts, AllAnalysts(transaction_));
    for (const AnalystRecord& analyst : analysts) RETURN_IF_ERROR(CheckGrantsOf(analyst));
    ASSIGN_OR_RETURN(const auto datasets, AllDatasets(transaction_));
    for (const DatasetRecord& dataset : datasets) RETURN_IF_ERROR(CheckDataset(dataset));
    ASSIGN_OR_RETURN(const auto competitions, AllCompetitions(transaction_));
    for (const CompetitionRecord& competition : competitions)
      RETURN_IF_ERROR(CheckCompetition(competition));
    ASSIGN_OR_RETURN(const auto benchmarks, AllBenchmarks(transaction_));
    for (const BenchmarkRecord& benchmark : benchmarks) RETURN_IF_ERROR(CheckBenchmark(benchmark));
    return findings_;
  }

 private:
  struct SessionBalance {
    int64_t answers = 0;
    int64_t corrections = 0;
    int64_t questions = 0;
    std::map<std::string, int64_t> prepaid = {};  // By the ids of abandoned requests.
  };

  struct GrantBalance {
    std::string policy;
    int64_t sessions = 0;
  };

  void Replay(const v1::LedgerEntry& entry) {
    ++findings_.entries;
    purses_.Replay(entry);
    findings_.answers += entry.looks_size();
    if (entry.event() == v1::EVENT_DATASET_DELETED ||
        entry.event() == v1::EVENT_COMPETITION_DELETED)
      grants_.erase(entry.dataset());
    if (entry.event() == v1::EVENT_GRANTED || entry.event() == v1::EVENT_SESSIONS_ADDED) {
      grants_[entry.dataset()][entry.analyst()].policy = Terms(entry.policy());
    }
    if (entry.event() == v1::EVENT_SESSION_OPENED) {
      sessions_[entry.session_id()];
      ++grants_[entry.dataset()][entry.analyst()].sessions;
    }
    const bool abandoned = entry.event() == v1::EVENT_ABANDONED;
    if (entry.event() != v1::EVENT_ANSWERED && entry.event() != v1::EVENT_RESCORED && !abandoned)
      return;
    SessionBalance& balance = sessions_[entry.session_id()];
    const auto paid = balance.prepaid.extract(entry.request_id());
    if (abandoned && !entry.request_id().empty())
      balance.prepaid[entry.request_id()] = entry.price();
    balance.questions += entry.event() == v1::EVENT_ANSWERED ? 1 : 0;
    balance.answers += entry.price();
    findings_.answers += entry.price();
    for (const v1::Answer& answer : entry.answers())
      balance.corrections += answer.outcome() == v1::OUTCOME_CORRECTED ? 1 : 0;
    const std::string name = absl::StrCat("Entry ", entry.sequence());
    Expect((paid ? paid.mapped() : entry.price()) >= entry.answers_size(), name,
           "released more than it charged");
    if (!paid) Compare(name, "answers used", entry.budget().answers_used(), balance.answers);
  }

  absl::Status CheckSessions() {
    ASSIGN_OR_RETURN(const std::vector<SessionRecord> sessions, AllSessions(transaction_));
    findings_.sessions = std::ssize(sessions);
    for (const SessionRecord& session : sessions) {
      const std::string name = "Session " + session.id;
      const v1::Policy& policy = session.grant.terms.policy();
      Expect(sessions_.contains(session.id), name, "is not in the ledger");
      const SessionBalance balance = sessions_[session.id];
      sessions_.erase(session.id);
      questions_[session.grant.analyst_id] += balance.questions;
      Compare(name, "answers used", session.used.answers, balance.answers);
      Compare(name, "corrections used", session.used.corrections, balance.corrections);
      const v1::Budget budget = BudgetOf(session);
      Expect(balance.answers <= policy.max_answers() &&
                 balance.corrections <= policy.max_corrections() &&
                 budget.epsilon_spent() <= budget.epsilon() * kRounding,
             name, "is over its budget");
      Note(MechanismState(transaction_, session.id).status());
    }
    for (const auto& left : sessions_)
      Expect(false, "Session " + left.first, "is in the ledger alone");
    return absl::OkStatus();
  }

  std::string CheckReserve(const GrantRecord& grant) {
    std::string name =
        absl::StrCat("The grant of ", grant.terms.analyst(), " on ", grant.terms.dataset());
    Expect(GrantRho(grant.policy, grant.rows) <= grant.rho * kRounding, name,
           "reserves less than it costs");
    Expect(
        grant.terms.sessions_opened() <= std::max<int64_t>(grant.terms.policy().max_sessions(), 1),
        name, "has too many sessions");
    return name;
  }

  absl::Status CheckGrantsOf(const AnalystRecord& analyst) {
    ASSIGN_OR_RETURN(const std::vector<GrantRecord> grants, GrantsOf(transaction_, analyst.id));
    for (const GrantRecord& grant : grants) {
      const std::string name = CheckReserve(grant);
      const GrantBalance& balance = grants_[grant.terms.dataset()][analyst.name];
      Compare(name, "sessions opened", grant.terms.sessions_opened(), balance.sessions);
      Expect(balance.policy == Terms(grant.terms.policy()), name,
             "has another policy than the ledger's");
    }
    return absl::OkStatus();
  }

  absl::Status CheckDataset(const DatasetRecord& dataset) {
    ++findings_.datasets;
    Note(LoadTable(transaction_, dataset.id).status());
    if (!dataset.description.total().has_total_epsilon()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const v1::DatasetTotal total, TotalOf(transaction_, dataset));
    Expect(total.epsilon_reserved() <= total.total_epsilon() * kRounding,
           "Dataset " + dataset.description.name(), "is over its total");
    return absl::OkStatus();
  }

  absl::Status CheckCompetition(const CompetitionRecord& competition) {
    ++findings_.datasets;
    Note(LoadTable(transaction_, competition.id).status());
    ASSIGN_OR_RETURN(const auto grants, GrantsOn(transaction_, competition.id));
    for (const GrantRecord& grant : grants) CheckReserve(grant);
    ASSIGN_OR_RETURN(const auto teams, TeamsChangedAfter(transaction_, competition.id, -1));
    for (const TeamRecord& team : teams) {
      if (team.merged_into != 0)
        questions_[team.merged_into] += std::exchange(questions_[team.id], 0);
    }
    for (const TeamRecord& team : teams) {
      const auto submissions = SubmissionsOf(transaction_, team.id);
      Note(submissions.status());
      if (!submissions.ok()) continue;
      Compare(absl::StrCat("The grant of ", team.details.name(), " on ",
                           competition.description.name()),
              "submissions",
              std::count_if(submissions->begin(), submissions->end(),
                            [](const SubmissionRecord& each) { return each.IsScored(); }),
              questions_[team.id]);
      for (const SubmissionRecord& each : *submissions)
        CheckFile(competition.id, each.file, each.submission.file().size());
    }
    for (const v1::DataFile& file : competition.description.files())
      CheckFile(competition.id, file.number(), file.size());
    return absl::OkStatus();
  }

  void CheckFile(int64_t dataset_id, int64_t file, int64_t size) {
    for (int64_t part = 0; file != 0 && part * int64_t{kPartBytes} <= size; ++part)
      Note(ReadFilePart(transaction_, dataset_id, file, part).status());
  }

  absl::Status CheckBenchmark(const BenchmarkRecord& benchmark) {
    ++findings_.datasets;
    Note(LoadTable(transaction_, benchmark.id).status());
    const v1::Benchmark& now = benchmark.description;
    std::map<int64_t, int64_t> rows = {{now.edition(), now.open_rows() + now.sealed_rows()}};
    ASSIGN_OR_RETURN(const auto editions, EarlierEditions(transaction_, benchmark.id));
    for (const EditionRecord& each : editions) {
      rows[each.edition] = each.table.rows();
      Note(LoadColumn(transaction_, benchmark.id, ColumnIndex(each.file, 0), each.table.rows())
               .status());
    }
    const absl::StatusOr<std::vector<ModelRecord>> models = AllModels(transaction_, benchmark.id);
    Note(models.status());
    for (const ModelRecord& model : models.value_or(std::vector<ModelRecord>()))
      Note(LoadModel(transaction_, model, rows[model.description.edition()]).status());
    return purses_.Check(transaction_, benchmark, findings_.problems);
  }

  void Expect(bool holds, const std::string& name, absl::string_view otherwise) {
    if (!holds) findings_.problems.push_back(absl::StrCat(name, " ", otherwise, "."));
  }

  void Compare(const std::string& name, absl::string_view what, int64_t stored, int64_t replayed) {
    if (stored != replayed)
      Expect(false, name,
             absl::StrFormat("has %d %s, but the ledger gives %d", stored, what, replayed));
  }

  void Note(const absl::Status& status) {
    if (!status.ok()) findings_.problems.emplace_back(status.message());
  }

  // Another machine's mathematical functions may differ in the last bits.
  static constexpr double kRounding = 1 + 1e-12;

  Transaction& transaction_;
  std::map<std::string, SessionBalance> sessions_;
  std::map<std::string, std::map<std::string, GrantBalance>> grants_;  // By dataset and analyst.
  std::map<int64_t, int64_t> questions_;                               // By analyst.
  PurseChecker purses_;
  Findings findings_;
};

}  // namespace

absl::StatusOr<Findings> Verify(Store& store) {
  return store.Read([](Transaction& transaction) { return Auditor(transaction).Run(); });
}

}  // namespace holdout
