#include "server/competition/create.h"

#include <algorithm>
#include <cmath>
#include <numeric>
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
#include "server/store/tables.h"

namespace holdout {
namespace {

struct Spread {
  double mean = 0;
  double deviation = 0;
};

Spread SpreadOf(const Column& values) {
  const auto n = static_cast<double>(values.size());
  Spread spread = {std::accumulate(values.begin(), values.end(), 0.0) / n};
  for (const double value : values) spread.deviation += std::pow(value - spread.mean, 2) / n;
  spread.deviation = std::sqrt(spread.deviation);
  return spread;
}

// The least of 1, 2 and 5 times a power of ten that is at least `value`.
double RoundFigure(double value) {
  if (!(value > 0)) return 1;
  const double power = std::pow(10, std::floor(std::log10(value)));
  for (const double digit : {1, 2, 5}) {
    if (digit * power >= value) return digit * power;
  }
  return 10 * power;
}

Column ScoredTargets(const Table& solution) {
  Column targets;
  for (int64_t row = 0; row < solution.rows; ++row) {
    if (solution.columns.back()[row] != kIgnoredRow) targets.push_back(solution.columns[0][row]);
  }
  return targets;
}

// Bounds are published, so the owner must choose them. The suggestions are rounded to say little.
absl::Status RequireBounds(const v1::Rules& rules, const Table& solution) {
  if (rules.guard() != v1::GUARD_GAUSSIAN || FindMetric(rules.metric())->input != Input::kNumber) {
    return absl::OkStatus();
  }
  const bool needs_range = rules.metric() == v1::METRIC_R2 && !rules.has_range();
  if (rules.has_error_cap() && !needs_range) return absl::OkStatus();
  Column targets = ScoredTargets(solution);
  if (rules.metric() == v1::METRIC_RMSLE) {
    for (double& target : targets) target = std::log1p(target);
  }
  const Spread spread = SpreadOf(targets);
  const double unit = RoundFigure(spread.deviation / 2);
  const std::string range = absl::StrFormat(
      " --range %g:%g", std::floor((spread.mean - 3 * spread.deviation) / unit) * unit,
      std::ceil((spread.mean + 3 * spread.deviation) / unit) * unit);
  return Invalid(
      "A noisy score needs a cap on each row's error%s. The noise grows with it, and the private "
      "score ignores it. Try --error-cap %g%s.",
      needs_range ? ", and R2 the range of the target" : "",
      rules.has_error_cap() ? rules.error_cap() : RoundFigure(spread.deviation),
      needs_range ? range : "");
}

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
  if (input == Input::kNumber)
    predictions.columns[0].assign(solution.rows, SpreadOf(ScoredTargets(solution)).mean);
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
  const double sampling = 0.5 / std::sqrt(static_cast<double>(rows));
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

// Whether values trend or clump along the rows: either correlation is past four standard errors.
bool FollowsOrder(const Column& values) {
  const Spread spread = SpreadOf(values);
  const auto n = static_cast<double>(values.size());
  if (!(spread.deviation > 0) || n < 10) return false;
  double with_place = 0;
  double with_previous = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double z = (values[i] - spread.mean) / spread.deviation;
    with_place += z * ((static_cast<double>(i) + 0.5) / n - 0.5) * std::sqrt(12);
    if (i > 0) with_previous += z * (values[i - 1] - spread.mean) / spread.deviation;
  }
  return std::max(std::abs(with_place), std::abs(with_previous)) > 4 * std::sqrt(n) ||
         std::is_sorted(values.begin(), values.end()) ||
         std::is_sorted(values.rbegin(), values.rend());
}

void Advise(const v1::Competition& competition, const Table& solution, Warnings& warnings) {
  const v1::Rules& rules = competition.rules();
  Column targets = ScoredTargets(solution);
  const Input input = FindMetric(rules.metric())->input;
  if (input == Input::kAnything || input == Input::kList) {
    targets =
        solution
            .columns[*solution.schema.Find(input == Input::kList ? "y0" : rules.target_column())];
  }
  // Ranks tame outliers, and make fingerprints comparable.
  for (double& target : targets) target = std::isnan(target) ? 0 : target;
  if (FollowsOrder(Ranks(targets))) {
    warnings.emplace_back(
        "the order of the ids predicts the target, and teams see the ids. Give the rows random "
        "ids.");
  }
  if (!rules.usage_column().empty() && FollowsOrder(solution.columns.back())) {
    warnings.emplace_back(
        "the order of the ids predicts the usage, so teams can tell which rows are Public. Give "
        "the rows random ids.");
  }
  if (competition.private_rows() == 0) {
    warnings.emplace_back(
        "no row is Private, so the final scores will be those of the Public rows, which teams can "
        "overfit.");
  }
  if (rules.guard() == v1::GUARD_EXACT) {
    warnings.emplace_back("exact scores guarantee nothing: a team can recover labels from them.");
  }
  if (rules.guard() == v1::GUARD_LADDER) {
    warnings.push_back(
        absl::StrCat("the Ladder limits overfitting but protects no row, and has no epsilon.",
                     rules.has_step() ? "" : " Without --step it has no proof either."));
  }
}

// A metric that is a ratio has no value on rows that all have one target.
absl::Status RequireVariety(const Scorer& scorer, const char* part) {
  const Column& targets = scorer.targets().columns[0];
  if (scorer.once() == 0 ||
      std::adjacent_find(targets.begin(), targets.end(), std::not_equal_to<>()) != targets.end()) {
    return absl::OkStatus();
  }
  return Invalid("All of the %s rows have the same target, and this metric needs at least two.",
                 part);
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
    rules.set_step(RoundFigure(0.5 / std::sqrt(static_cast<double>(competition.public_rows()))));
  }
  Advise(competition, solution, warnings);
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
