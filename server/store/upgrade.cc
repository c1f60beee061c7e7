#include "server/store/upgrade.h"

#include <nlohmann/json.hpp>

#include <array>
#include <map>
#include <set>

#include "google/protobuf/unknown_field_set.h"
#include "server/store/benchmarks.h"
#include "server/store/competitions.h"
#include "server/store/ledger.h"
#include "server/store/models.h"
#include "server/store/sessions.h"
#include "server/store/submissions.h"
#include "server/store/teams.h"
#include "server/system/crypto.h"
#include "server/table/text.h"

namespace holdout {
namespace {

// The values of the enum that named a metric, from 1.
constexpr std::array kNumberedMetrics = {"accuracy",
                                         "balanced-accuracy",
                                         "auc",
                                         "log-loss",
                                         "brier",
                                         "f1",
                                         "macro-f1",
                                         "quadratic-kappa",
                                         "rmse",
                                         "mae",
                                         "rmsle",
                                         "r2",
                                         "map",
                                         "expression",
                                         "precision",
                                         "recall",
                                         "mcc",
                                         "average-precision",
                                         "top-k-accuracy",
                                         "pearson",
                                         "spearman",
                                         "probabilistic-f1",
                                         "edit-distance",
                                         "word-jaccard",
                                         "micro-fbeta",
                                         "macro-fbeta",
                                         "row-fbeta",
                                         "log-mae",
                                         "scorer"};

// The rules had their metric in the field 1, a single target in 7, and the further metrics in 32.
absl::Status UpgradeCompetition(v1::Competition& competition) {
  v1::Rules& rules = *competition.mutable_rules();
  const google::protobuf::UnknownFieldSet& fields =
      v1::Rules::GetReflection()->GetUnknownFields(rules);
  std::vector<uint64_t> metrics;
  for (int i = 0; i < fields.field_count(); ++i) {
    const google::protobuf::UnknownField& field = fields.field(i);
    if (field.number() == 1) metrics.push_back(field.varint());
    if (field.number() == 7 && rules.target_columns().empty())
      rules.add_target_columns(std::string(field.length_delimited()));
    if (field.number() != 32) continue;
    for (const char packed : field.length_delimited())
      metrics.push_back(static_cast<unsigned char>(packed));
  }
  for (const uint64_t number : metrics) {
    if (number - 1 >= kNumberedMetrics.size()) return DamagedStore("metric");
    *(rules.metric().empty() ? rules.mutable_metric() : rules.add_also()) =
        kNumberedMetrics[number - 1];
  }
  rules.DiscardUnknownFields();
  if (competition.guarantee() == v1::GUARANTEE_CERTIFIED)
    competition.set_guarantee(GuaranteeOf(rules));
  return absl::OkStatus();
}

// Format 1 had no key for a team's name and no state for a submission, and kept the means that a
// team pays for once only in the ledger.
absl::Status UpgradeTeam(Transaction& transaction, const v1::Competition& competition,
                         const TeamRecord& team) {
  RETURN_IF_ERROR(SaveTeam(transaction, team, NameKey(team.details.name())));
  ASSIGN_OR_RETURN(std::vector<SubmissionRecord> records, SubmissionsOf(transaction, team.id));
  for (SubmissionRecord& record : records) {
    v1::Submission& submission = record.submission;
    if (submission.state() == v1::SUBMISSION_STATE_UNSPECIFIED)
      submission.set_state(v1::SUBMISSION_STATE_SCORED);
    for (int i = 0; i < submission.also_size(); ++i)
      submission.mutable_also(i)->set_metric(competition.rules().also(i));
    submission.DiscardUnknownFields();
  }
  if (!records.empty() && records[0].submission.means().empty() && PriceOf(competition).once > 0 &&
      competition.solution_version() == 0) {
    ASSIGN_OR_RETURN(const SessionRecord session, TeamSession(transaction, team.id));
    ASSIGN_OR_RETURN(const auto first, AnsweredAfter(transaction, session.id, 0, /*most=*/1));
    for (const LedgerRecord& paid : first) {
      for (const v1::Answer& answer : paid.entry.answers())
        records[0].submission.add_means(answer.value());
    }
  }
  return SaveSubmissions(transaction, competition, records);
}

// Format 2 had no editions.
absl::Status UpgradeBenchmark(Transaction& transaction, BenchmarkRecord benchmark) {
  benchmark.description.set_edition(1);
  RETURN_IF_ERROR(SaveBenchmark(transaction, benchmark));
  ASSIGN_OR_RETURN(std::vector<ModelRecord> models, AllModels(transaction, benchmark.id));
  for (ModelRecord& model : models) {
    model.description.set_edition(1);
    RETURN_IF_ERROR(SaveModelDescription(transaction, model));
  }
  ASSIGN_OR_RETURN(
      const std::vector<SqlRow> rows,
      transaction.Select("SELECT subject, figure, looked, score FROM scores WHERE dataset_id = $1",
                         {benchmark.id}));
  std::set<std::string> certified;  // Each such score, after its subject.
  for (const SqlRow& row : rows) {
    ScoreRecord record = {row[0].bytes, row[1].bytes, row[2].integer != 0};
    RETURN_IF_ERROR(Decode(row[3], record.score));
    if (record.score.guarantee() == v1::GUARANTEE_CERTIFIED)
      certified.insert(record.subject + row[3].bytes);
    record.score.set_edition(1);
    RETURN_IF_ERROR(SaveScore(transaction, benchmark.id, record));
  }

  // It kept a win only as a look in the ledger, which names the models as they were called then.
  std::map<std::string, std::string> subjects;
  for (const ModelRecord& model : models) subjects[model.description.name()] = model.subject;
  std::vector<WinRecord> wins;
  RETURN_IF_ERROR(transaction.ForEachRow(
      "SELECT entry FROM ledger WHERE dataset = $1", {benchmark.description.name()},
      [&](SqlRow& row) {
        v1::LedgerEntry entry;
        RETURN_IF_ERROR(Decode(row[0], entry));
        for (const v1::Look& look : entry.looks()) {
          const std::array<std::string, 2> pair = {subjects[look.model()],
                                                   subjects[look.baseline()]};
          if (!certified.contains(Digest(pair[0] + pair[1]) + look.score().SerializeAsString()))
            continue;
          const auto win = WinIn(look.score(), IfSet(look.has_better_by(), look.better_by()), pair);
          if (win) wins.push_back(*win);
        }
        return absl::OkStatus();
      }));
  return SaveWins(transaction, benchmark.id, wins);
}

// A state of format 1 is a list of little-endian doubles. Thresholdout's are the multiples of 2^32
// in its noise, and the rest. A Ladder's are its rows' losses, and then its best loss.
absl::Status UpgradeStates(Transaction& transaction) {
  ASSIGN_OR_RETURN(const std::vector<SqlRow> rows,
                   transaction.Select("SELECT m.session_id, g.policy FROM mechanism_states m JOIN "
                                      "sessions s ON s.id = m.session_id JOIN grants g ON g.id = "
                                      "s.grant_id WHERE m.version = 0",
                                      {}));
  for (const SqlRow& row : rows) {
    v1::Policy policy;
    RETURN_IF_ERROR(Decode(row[1], policy));
    ASSIGN_OR_RETURN(const Secret<State> old, MechanismState(transaction, row[0].bytes));
    std::vector<double> doubles(Reveal(old).bytes.size() / sizeof(double));
    if (doubles.empty()) continue;
    Reveal(old).bytes.copy(reinterpret_cast<char*>(doubles.data()),
                           doubles.size() * sizeof(double));
    nlohmann::json message;
    if (policy.mechanism() == v1::MECHANISM_THRESHOLDOUT) {
      message["noise"] = static_cast<int64_t>(doubles.front()) * (int64_t{1} << 32) +
                         static_cast<int64_t>(doubles.back());
    } else {
      message["loss"] = doubles.back();
      doubles.pop_back();
      message["row_losses"] = doubles;
    }
    State state = {.version = 1};
    nlohmann::json::to_cbor(message, state.bytes);
    RETURN_IF_ERROR(SaveMechanismState(transaction, row[0].bytes, Secret(std::move(state))));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status UpgradeMessages(Transaction& transaction) {
  RETURN_IF_ERROR(UpgradeStates(transaction));
  ASSIGN_OR_RETURN(const std::vector<BenchmarkRecord> benchmarks, AllBenchmarks(transaction));
  for (const BenchmarkRecord& each : benchmarks)
    RETURN_IF_ERROR(UpgradeBenchmark(transaction, each));
  ASSIGN_OR_RETURN(std::vector<CompetitionRecord> competitions, AllCompetitions(transaction));
  for (CompetitionRecord& record : competitions) {
    RETURN_IF_ERROR(UpgradeCompetition(record.description));
    RETURN_IF_ERROR(SaveCompetition(transaction, record));
    ASSIGN_OR_RETURN(const std::vector<TeamRecord> teams, AllTeams(transaction, record.id));
    for (const TeamRecord& team : teams)
      RETURN_IF_ERROR(UpgradeTeam(transaction, record.description, team));
  }
  return absl::OkStatus();
}

}  // namespace holdout
