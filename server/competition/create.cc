#include "server/competition/create.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/access/audit.h"
#include "server/access/budget.h"
#include "server/access/catalog.h"
#include "server/admin/policy.h"
#include "server/competition/predictions.h"
#include "server/competition/rules.h"
#include "server/competition/scorer.h"
#include "server/competition/solution.h"
#include "server/competition/vetting.h"
#include "server/store/tables.h"

namespace holdout {
namespace {

// Predictions at which to forecast the noise: the truth for classes, and the mean for numbers.
absl::StatusOr<Table> TypicalPredictions(const v1::Competition& competition,
                                         const Table& solution) {
  Upload sample = {.bytes = SampleHeader(competition)};
  const std::string cells = SampleCells(competition);
  for (const std::string& id : solution.ids->all())
    absl::StrAppend(&sample.bytes, CsvCell(id), cells);
  sample.options.set_separator(",");
  sample.options.set_header_line(1);
  Warnings ignored;
  ASSIGN_OR_RETURN(Table predictions,
                   ReadPredictions(competition, *solution.ids, std::move(sample), ignored));
  const Input input = FindMetric(competition.rules().metric())->input;
  if (input == Input::kLabel || input == Input::kRanking)
    predictions.columns[0] = solution.columns[0];
  if (input == Input::kNumber) predictions.columns[0].assign(solution.rows, MeanTarget(solution));
  return predictions;
}

// The policy for all of a team's submissions, and what its noise comes to.
absl::Status PlanNoise(const Scorer& scorer, v1::Competition& competition, Warnings& warnings) {
  v1::Rules& rules = *competition.mutable_rules();
  const int64_t rows = competition.public_rows();
  const auto each = static_cast<int64_t>(scorer.means().size() - scorer.once());
  v1::Policy requested = rules.policy();
  if (requested.accountant() == v1::ACCOUNTANT_UNSPECIFIED)
    requested.set_accountant(v1::ACCOUNTANT_TIGHT);
  requested.set_max_answers(static_cast<int64_t>(scorer.once()) + each * rules.submissions());
  const absl::StatusOr<v1::Policy> resolved = ResolvePolicy(requested, rows);
  if (!resolved.ok()) {
    return Invalid("%d submissions take %d answers, which --submissions sets. %s",
                   rules.submissions(), requested.max_answers(), resolved.status().message());
  }
  v1::Policy& policy = *rules.mutable_policy() = *resolved;
  // Less noise than the sampling error would buy little accuracy, and let more of an attack
  // through.
  const double sampling = SamplingError(rows);
  if (!requested.has_sigma()) policy.set_sigma(std::max(policy.sigma(), sampling));

  const std::vector<double> means = scorer.ExactMeans();
  v1::Forecast& forecast = *competition.mutable_forecast();
  forecast.set_noise(scorer.Noise(means, policy.sigma()));
  forecast.set_sampling_error(scorer.Noise(means, sampling));
  forecast.set_boosting_share(1 / std::hypot(1.0, policy.sigma() / sampling));
  // A ratio's denominator can be near zero at any sigma.
  const Column& targets = scorer.targets().columns[0];
  const bool class_absent =
      std::ssize(std::set(targets.begin(), targets.end())) < rules.labels_size();
  if (!scorer.metric().is_row_mean && (class_absent || forecast.noise() > 0.1)) {
    warnings.emplace_back(
        "this metric divides by a share or a variance that is small beside the noise, as with a "
        "rare class, so its scores will mean little. Use --guard ladder.");
  }
  if (policy.sigma() <= 2 * sampling) return absl::OkStatus();

  const PrivacyBudget budget = ToPrivacyBudget(policy, rows);
  std::string warning = absl::StrFormat(
      "the noise is %.3g times the sampling error, and will shuffle close teams. Use --guard "
      "ladder, or more Public rows",
      policy.sigma() / sampling);
  const int64_t fewer =
      (MaxAnswers(budget, 2 * sampling) - static_cast<int64_t>(scorer.once())) / each;
  if (fewer >= rules.submissions()) {
    warning += ", or a smaller --sigma";
  } else {
    if (fewer >= 1) absl::StrAppend(&warning, ", or --submissions ", fewer);
    if (budget.accountant == Accountant::kStrong) warning += ", or --accountant tight";
    const double epsilon =
        EpsilonSpent(budget, 2 * sampling, policy.max_answers(), policy.max_answers());
    absl::StrAppend(&warning, ", or --epsilon ", std::ceil(epsilon * 10) / 10);
  }
  warnings.push_back(warning + ".");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::CreateCompetitionResponse> CreateCompetition(
    const Context& context, const v1::CreateCompetitionRequest& request, Upload upload) {
  RETURN_IF_ERROR(CheckName("a competition", request.name()));
  v1::CreateCompetitionResponse response;
  v1::Competition& competition = *response.mutable_competition();
  competition.set_name(request.name());
  *competition.mutable_create_time() = ToTimestamp(context.now());
  v1::Rules& rules = *competition.mutable_rules();
  ASSIGN_OR_RETURN(rules, CheckRules(request.rules(), context.now()));
  const Metric& metric = *FindMetric(rules.metric());
  competition.set_higher_is_better(metric.higher_is_better && !rules.lower_is_better());

  Warnings warnings;
  ASSIGN_OR_RETURN(Table solution,
                   ReadSolution(std::move(upload), context.random, competition, warnings));
  RETURN_IF_ERROR(RequireBounds(rules, solution));
  ASSIGN_OR_RETURN(const Table typical, TypicalPredictions(competition, solution));
  ASSIGN_OR_RETURN(const Scorer on_public,
                   Scorer::Make(competition, solution, typical, Scorer::Part::kPublic,
                                Scorer::Bounded::kByTheRules));
  ASSIGN_OR_RETURN(
      const Scorer on_private,
      Scorer::Make(competition, solution, typical, Scorer::Part::kPrivate, Scorer::Bounded::kNo));
  RETURN_IF_ERROR(RequireVariety(on_public, "Public"));
  RETURN_IF_ERROR(RequireVariety(on_private, "Private"));
  if (rules.guard() == v1::GUARD_GAUSSIAN)
    RETURN_IF_ERROR(PlanNoise(on_public, competition, warnings));
  if (rules.guard() == v1::GUARD_LADDER && !rules.has_step() && !metric.is_row_mean) {
    rules.set_step(RoundFigure(SamplingError(competition.public_rows())));
  }
  WarnOfWeaknesses(competition, solution, warnings);
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());

  CompetitionRecord record = {.description = competition};
  record.description.clear_forecast();
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(RequireFreeName(transaction, request.name()));
    DatasetRecord dataset = {.description = DescribeTable(solution)};
    dataset.description.set_name(request.name());
    ASSIGN_OR_RETURN(record.id, InsertDataset(transaction, dataset));
    RETURN_IF_ERROR(SaveTable(transaction, record.id, solution));
    RETURN_IF_ERROR(SaveCompetition(transaction, record));
    v1::LedgerEntry entry = NewEntry(context, v1::EVENT_DATASET_ADDED, request.name(), "");
    if (rules.has_policy()) *entry.mutable_policy() = rules.policy();
    return AppendToLedger(transaction, entry);
  }));
  context.tables.Put(record.id, std::move(solution));
  return response;
}

}  // namespace holdout
