#include "server/guard/release.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "server/mechanism/sums.h"
#include "server/mechanism/width.h"
#include "server/metric/influence.h"
#include "server/system/thread_pool.h"

namespace holdout {
namespace {

// From the scale of 0 to 1 to the expression's units, rounded outwards.
Range Around(double lower, double upper, Range range) {
  return Within({std::nextafter(std::lerp(range.low, range.high, lower), -INFINITY),
                 std::nextafter(std::lerp(range.low, range.high, upper), INFINITY)},
                range);
}

v1::Answer InUnits(const Released& released, Range range, const Policy& policy) {
  v1::Answer answer;
  answer.mutable_range()->set_low(range.low);
  answer.mutable_range()->set_high(range.high);
  answer.set_value(std::lerp(range.low, range.high, released.value));
  answer.set_noise(released.noise * (range.high - range.low));
  answer.set_outcome(static_cast<v1::Outcome>(released.outcome));
  answer.set_lower(range.low);
  answer.set_upper(range.high);
  answer.set_guarantee(v1::GUARANTEE_NONE);

  const double half_width = released.half_width.value_or(policy.half_width.value_or(1));
  const double lower = released.value - half_width;
  const double upper =
      released.outcome == Outcome::kNoImprovement ? 1 : released.value + half_width;
  if (half_width >= 1 || (lower <= 0 && upper >= 1)) return answer;
  const Range interval = Around(lower, upper, range);
  answer.set_lower(interval.low);
  answer.set_upper(interval.high);
  answer.set_guarantee(GuaranteeOf(policy));
  return answer;
}

MeanLook LookAt(int64_t rows, int64_t sum, const Guess& guess, Range range) {
  const double width = range.high - range.low;
  MeanLook look = {rows, sum, (guess.centre.value_or(guess.value) - range.low) / width};
  if (guess.tolerance) look.tolerance = *guess.tolerance / width;
  return look;
}

bool SuitsItsSpend(const Work& work, const Policy& policy) {
  const auto* rounds = std::get_if<Rounds>(&work);
  const Means* means = rounds != nullptr ? &rounds->means : std::get_if<Means>(&work);
  if (means == nullptr || !means->spend) return means == nullptr || means->partition == nullptr;
  return AddsNoiseToEach(policy) &&
         (*means->spend == 1 || (*means->spend > 1 && policy.mechanism->Cost()->is_plain));
}

// One request's looks at one table.
struct Measurer {
  absl::Status operator()(std::monostate /*nothing*/) const { return absl::OkStatus(); }

  absl::Status operator()(const Means& means) { return AddMeans(means, dataset); }

  absl::Status operator()(Rounds rounds) {
    policy = PolicyOfRun(policy, rounds.model, rounds.answers_in_all, dataset.rows);
    for (int64_t round = 1; round <= rounds.count; ++round) {
      std::vector<BoundedProgram> programs = *rounds.means.programs;
      for (BoundedProgram& each : programs) Bind(rounds.state, each.program);
      RETURN_IF_ERROR(AddMeans({&programs, rounds.means.own, {}, rounds.means.spend}, dataset));
      std::vector<double> values;
      for (const v1::Answer& answer : std::span(measured.answers).last(programs.size()))
        values.push_back(answer.value());
      if (round < rounds.count) rounds.state = rounds.next(values);
    }
    return absl::OkStatus();
  }

  absl::Status operator()(const Predictions& predictions) {
    std::vector<std::vector<Scorer>> slices;
    ASSIGN_OR_RETURN(auto exact, ScoreExactly(*scoring, dataset, *predictions.table, slices));
    measured.exact = Secret(std::move(exact));
    if (policy.mechanism->Input() == Reads::kScore) return AddScores(slices);
    // The means that lie side by side in one slice share a scan.
    const std::vector<Scoring::Place>& places = scoring->places();
    for (size_t first = predictions.first_mean, end = first; first < places.size(); first = end) {
      const Scoring::Place& place = places[first];
      const Task& task = scoring->tasks()[place.task];
      if (!WhyNoNoise(task).empty()) return absl::InternalError("Noise cannot guard this metric.");
      const Scorer& scorer = slices[place.task][place.target];
      ASSIGN_OR_RETURN(const std::vector<BoundedProgram> all, scorer.Programs(task));
      std::vector<BoundedProgram> programs;
      for (; end < places.size() && places[end].task == place.task &&
             places[end].target == place.target;
           ++end)
        programs.push_back(all[places[end].mean]);
      RETURN_IF_ERROR(AddMeans({&programs, &scorer.predictions()}, scorer.targets()));
    }
    return absl::OkStatus();
  }

  absl::Status AddMeans(const Means& means, const Table& table) {
    const bool guesses = policy.mechanism->Takes(Option::kGuess);
    if (means.guesses.size() != (guesses ? means.programs->size() : 0))
      return absl::InternalError("The request does not suit the session's mechanism.");
    const Secret<std::vector<int64_t>> sums =
        means.partition != nullptr ? ScanCells(*means.partition, *means.programs, table, means.own)
                                   : Scan(*means.programs, table, means.own, ThreadPool::Shared(),
                                          [&] { return measured.stopped = stop && stop(); });
    if (measured.stopped) return absl::OkStatus();
    if (means.spend) return AddCells(means, table.rows, Reveal(sums));
    for (size_t i = 0; i < means.programs->size(); ++i) {
      if (policy.max_corrections && memory.used.corrections >= policy.max_corrections) break;
      const Range range = (*means.programs)[i].range;
      const Guess guess = guesses ? means.guesses[i] : Guess();
      ASSIGN_OR_RETURN(
          const Released released,
          Release(policy, LookAt(table.rows, Reveal(sums)[i], guess, range), memory, noise));
      v1::Answer& answer = measured.answers.emplace_back(InUnits(released, range, policy));
      if (guesses) answer.set_guess(guess.value);
      if (released.outcome != Outcome::kConfirmed) continue;
      answer.set_value(guess.value);
      answer.set_lower(std::min(answer.lower(), guess.value));
      answer.set_upper(std::max(answer.upper(), guess.value));
    }
    return absl::OkStatus();
  }

  absl::Status AddCells(const Means& means, int64_t rows, const std::vector<int64_t>& sums) {
    const size_t count = means.programs->size();
    const size_t first = measured.answers.size();
    measured.answers.resize(first + sums.size());
    for (size_t mean = 0; mean < count; ++mean) {
      const Range range = (*means.programs)[mean].range;
      const Tariff tariff = TariffOf(policy, means, (*means.programs)[mean]);
      std::vector<int64_t> by_cell;
      for (size_t i = mean; i < sums.size(); i += count) by_cell.push_back(sums[i]);
      ASSIGN_OR_RETURN(const std::vector<Released> cells,
                       ReleaseCells(policy, tariff, rows, by_cell, memory, noise));
      const double half_width = TableHalfWidth(policy, tariff);
      for (size_t cell = 0; cell < cells.size(); ++cell) {
        v1::Answer& answer = measured.answers[first + cell * count + mean] =
            InUnits(cells[cell], range, policy);
        const Range interval =
            Around(cells[cell].value - half_width, cells[cell].value + half_width, range);
        answer.set_table_lower(interval.low);
        answer.set_table_upper(interval.high);
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<double> BoundedScore(size_t place, const std::vector<Scorer>& slices) const {
    const Task& task = scoring->tasks()[place];
    if (!task.clip && !task.error_cap && !task.range)
      return Reveal(measured.exact)[place].on_public;
    return MeanScore(task, slices);
  }

  // The further metrics pass whenever the first does, which ends any proof of the mechanism's.
  absl::Status AddScores(const std::vector<std::vector<Scorer>>& slices) {
    const Task& task = scoring->tasks()[0];
    const Scorer& scorer = slices[0][0];
    const double sign = task.HigherIsBetter() ? -1 : 1;
    ASSIGN_OR_RETURN(const double score, BoundedScore(0, slices[0]));
    ASSIGN_OR_RETURN(const std::vector<BoundedProgram> programs, scorer.Programs(task));
    Column losses = task.IsRowMean() ? scorer.Rows(programs[0]) : Column();
    for (double& loss : losses) loss *= sign;
    ScoreLook look = {
        .loss = sign * score, .row_losses = losses, .in_own_units = task.InOwnUnits()};
    for (const Scorer& slice : slices[0]) look.rows += slice.targets().rows;
    look.rows /= static_cast<int64_t>(task.targets);
    ASSIGN_OR_RETURN(const Released released, Release(policy, look, memory, noise));
    v1::Answer& answer = measured.answers.emplace_back();
    answer.set_value(released.value);
    answer.set_outcome(static_cast<v1::Outcome>(released.outcome));
    if (released.outcome == Outcome::kNoImprovement) return absl::OkStatus();
    for (size_t also = 1; also < slices.size(); ++also) {
      ASSIGN_OR_RETURN(const double value, BoundedScore(also, slices[also]));
      const bool exact = policy.mechanism->Memorizes() == Remembers::kNothing;
      measured.answers.emplace_back().set_value(
          exact ? value : std::strtod(absl::StrFormat("%.3g", value).c_str(), nullptr));
    }
    return absl::OkStatus();
  }

  Policy policy;
  const std::optional<Scoring>& scoring;
  const Table& dataset;
  Memory& memory;
  NoiseSource& noise;
  const std::function<bool()>& stop;
  Measured measured = {};
};

}  // namespace

int64_t AnswersIn(const Work& work, const Terms& terms) {
  if (const auto* means = std::get_if<Means>(&work)) return PriceOf(*means, terms.policy);
  if (const auto* rounds = std::get_if<Rounds>(&work))
    return rounds->count * PriceOf(rounds->means, terms.policy);
  const auto* predictions = std::get_if<Predictions>(&work);
  if (predictions == nullptr) return 0;
  if (terms.policy.mechanism->Input() == Reads::kScore) return 1;
  return static_cast<int64_t>(terms.scoring.value().places().size() - predictions->first_mean);
}

absl::StatusOr<Measured> Measure(const Work& work, const Terms& terms, const Table& dataset,
                                 Memory& memory, NoiseSource& noise,
                                 const std::function<bool()>& stop) {
  // A solution's table has the Private rows too, which only Predictions leave out.
  if (terms.scoring.has_value() != std::holds_alternative<Predictions>(work) ||
      (AwaitsARun(terms.policy) && !std::holds_alternative<Rounds>(work)) ||
      !SuitsItsSpend(work, terms.policy))
    return absl::InternalError("The request does not suit the session.");
  Measurer measurer = {terms.policy, terms.scoring, dataset, memory, noise, stop};
  RETURN_IF_ERROR(std::visit(measurer, work));
  return std::move(measurer.measured);
}

absl::StatusOr<std::vector<ExactScores>> ScoreExactly(const Scoring& scoring, const Table& solution,
                                                      const Table& predictions,
                                                      std::vector<std::vector<Scorer>>& on_public) {
  std::vector<ExactScores> exact;
  for (const Task& task : scoring.tasks()) {
    std::array<absl::StatusOr<double>, 2> scores;
    std::string errors;
    ThreadPool::Shared().ForEach(2, [&](size_t part) {
      const RowOrder rows = RowsWithUsage(solution, part == 0 ? kPrivateRow : kPublicRow);
      std::vector<Scorer> slices = SlicesOf(task, solution, predictions, rows);
      scores[part] = MeanScore(task.Unbounded(), slices);
      if (part == 1) return on_public.push_back(std::move(slices));
      // A scorer that gives one score for the whole file says nothing of single rows.
      const bool by_rows = task.metric->input != Input::kForAScorer || task.range;
      if (exact.empty() && by_rows && scores[part].ok())
        errors = FoldedErrors(task.Unbounded(), solution, predictions, rows, slices);
    });
    for (const absl::StatusOr<double>& score : scores) RETURN_IF_ERROR(score.status());
    exact.push_back({*scores[1], *scores[0], std::move(errors)});
  }
  return exact;
}

Policy PolicyOfRun(Policy granted, const AnalystModel& model, int64_t answers, int64_t rows) {
  if (!AwaitsARun(granted)) return granted;
  granted.model = model;
  granted.max_answers = answers;
  granted.mechanism->Solve({rows}, granted);
  granted.model.reset();  // It is enforced, and not assumed.
  return granted;
}

bool WouldConfirm(const Policy& policy, int64_t rows, Usage used, double mean, const Guess& guess,
                  Range range) {
  struct NoNoise final : NoiseSource {
    int64_t Draw(Noise /*shape*/, int64_t /*scale*/) override { return 0; }
  } none;
  Memory memory = {used};
  const int64_t sum = Sums(rows).Nearest((mean - range.low) / (range.high - range.low));
  const absl::StatusOr<Released> released =
      Release(policy, LookAt(rows, sum, guess, range), memory, none);
  return released.ok() && released->outcome == Outcome::kConfirmed;
}

}  // namespace holdout
