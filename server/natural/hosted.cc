#include "server/natural/hosted.h"

#include <algorithm>
#include <utility>

#include "server/access/upload.h"
#include "server/base/status.h"
#include "server/guard/path.h"
#include "server/mechanism/model.h"
#include "server/natural/analysis.h"
#include "server/natural/regression.h"
#include "server/natural/truncated.h"
#include "server/query/compile.h"
#include "server/question/advice.h"
#include "server/question/missing_cells.h"
#include "server/question/requirement.h"

namespace holdout {
namespace {

// In operations on one number. Rounds without an answer cannot be cancelled, and so must be brief.
constexpr double kMaxUpdateWork = 1e11;
constexpr double kMaxBlankWork = 2e9;
constexpr double kMaxScanWork = 1e13;

// A batch ends at about a tenth of a second of work, or at this much in the ledger.
constexpr double kBatchWork = 3e8;
constexpr double kBatchBytes = 100'000;

absl::StatusOr<Asking> CompileAll(absl::string_view noun, const Expressions& expressions,
                                  const Scope& scope) {
  Asking asking = {expressions};
  for (const v1::Expression& expression : expressions) {
    absl::StatusOr<BoundedProgram> bounded = CompileBounded(expression, scope);
    if (expression.has_guess() || expression.has_tolerance())
      bounded = Invalid("a guess: a hosted run takes none.");
    if (HasRequirement(expression)) bounded = Invalid("a requirement: a hosted run takes none.");
    if (!expression.metric().empty()) bounded = Invalid("a metric: a hosted run takes none.");
    if (!bounded.ok())
      return Invalid("%s %d, %s", noun, asking.programs.size() + 1, bounded.status().message());
    asking.programs.push_back(*std::move(bounded));
  }
  return asking;
}

absl::Status CheckServes(const Policy& policy, ModelKind kind) {
  const Mechanism& mechanism = *policy.mechanism;
  if (policy.HasModel()) {
    return absl::FailedPreconditionError(
        "This session is for a declared analyst, which must see nothing else. A hosted run needs a "
        "grant without ⟦analyst_model⟧.");
  }
  const bool progressive = kind == ModelKind::kProgressive;
  if (progressive ? mechanism.Serves(kind) : mechanism.Cost() && !mechanism.Takes(Option::kGuess))
    return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "A %s run needs a grant with ⟦mechanism⟧ %s, but this session has %s.%s", ModelName(kind),
      progressive ? "rounding" : "gaussian, truncated-gaussian or laplace", mechanism.Name(),
      progressive == mechanism.Cost().has_value()
          ? " The two cannot share a dataset, so the owner must add other rows for it."
          : ""));
}

absl::Status SizeUp(int64_t rows, ValidRun& run) {
  const double scan = WorkOf(run.queries.programs, rows);
  double bytes = 0;
  for (const v1::Expression& query : run.queries.expressions)
    bytes += 100 + static_cast<double>(query.text().size());
  const auto rounds = static_cast<double>(run.plan.last_round() - run.plan.first_round() + 1);
  const double updates = TruncatedAnalyst(run.system, run.plan).Updates() *
                         static_cast<double>(500 + run.system.a.size() + run.system.b.size());
  const double most =
      run.system.kind == v1::MODEL_KIND_CONSERVATIVE_A ? kMaxBlankWork : kMaxUpdateWork;
  if (const double excess = std::max(updates / most, scan * rounds / kMaxScanWork); excess > 1) {
    return Invalid(
        "This run is %.2g times the work that the server allows one. Use fewer rounds, or a larger "
        "resolution.",
        excess);
  }
  bytes += 8 * static_cast<double>(run.system.c.size());
  run.batch_rounds = std::max<int64_t>(
      std::llround(std::min(kBatchWork / (scan + updates / rounds), kBatchBytes / bytes)), 1);
  return absl::OkStatus();
}

// Of what the analyst wrote itself, and for a regression that is its features and its target.
absl::Status Review(const v1::HostedAnalyst& analyst, Scope scope, ValidRun& run) {
  auto written =
      analyst.has_system() ? analyst.system().queries() : analyst.regression().features();
  if (analyst.regression().loss() == v1::LOSS_SQUARED)
    *written.Add() = analyst.regression().target();
  scope.fit = nullptr;
  ASSIGN_OR_RETURN(Asking compiled, CompileAll("Feature", written, scope));
  ValidQuery all = {.programs = std::move(compiled.programs), .own = std::move(run.own)};
  written.MergeFrom(run.scores.expressions);
  all.programs.insert(all.programs.end(), run.scores.programs.begin(), run.scores.programs.end());
  Inspector inspector(all, scope.dataset);
  RETURN_IF_ERROR(RequireRanges(written, all, inspector));
  // A regression has a rule of its own for a missing feature or target.
  for (int i = analyst.has_system() ? 0 : written.size() - analyst.scores_size();
       i < written.size(); ++i) {
    if (const absl::Status status =
            RefuseMissingCells(all.programs[i].program, {}, scope.dataset, all);
        !status.ok())
      return Invalid("In %s, %s", Quoted(written[i].text()), status.message());
  }
  Advise(written, inspector, all);
  run.plan.mutable_warnings()->Add(all.warnings.begin(), all.warnings.end());
  run.own = std::move(all.own);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ValidRun> ValidateRun(const v1::HostedAnalyst& analyst, std::optional<Upload> upload,
                                     const SecretTable& dataset, const v1::Policy& granted) {
  const Policy policy = FromProto(granted);
  if (!analyst.has_system() && !analyst.has_regression())
    return Invalid("The analyst needs a `system` or a `regression`.");
  if (analyst.scores_size() > kMaxStateSize)
    return Invalid("An analyst has at most %d scores, not %d.", kMaxStateSize,
                   analyst.scores_size());
  ValidRun run;
  run.granted = granted;
  Warnings warnings;
  if (upload) {
    ASSIGN_OR_RETURN(run.own, ReadOwnColumns(*std::move(upload), dataset, warnings));
  }
  const std::optional<Schema> own = run.own ? std::optional(run.own->schema) : std::nullopt;
  Scope scope = {dataset.schema, own ? &*own : nullptr};
  v1::LinearSystem given = analyst.system();
  if (analyst.has_regression()) {
    ASSIGN_OR_RETURN(given, ToSystem(analyst.regression(), scope));
  }
  ASSIGN_OR_RETURN(run.system, ReadSystem(given, analyst.rounds()));
  RETURN_IF_ERROR(CheckServes(policy, static_cast<ModelKind>(given.kind())));
  scope.state = run.system.c.size();
  ASSIGN_OR_RETURN(run.queries, CompileAll("Query", given.queries(), scope));
  Program fit;
  if (analyst.has_regression()) {
    ASSIGN_OR_RETURN(fit, Compile(FitText(analyst.regression()), scope));
    scope.fit = &fit;
  }
  ASSIGN_OR_RETURN(run.scores, CompileAll("Score", analyst.scores(), scope));

  const auto& programs = run.queries.programs;
  const bool closed_loop =
      std::any_of(programs.begin(), programs.end(),
                  [](const BoundedProgram& each) { return UsesState(each.program); });
  const Premises premises = {dataset.rows,
                             IfSet(analyst.has_resolution(), analyst.resolution()),
                             closed_loop,
                             IfSet(given.has_rate(), given.rate()),
                             IfSet(given.has_diameter(), given.diameter()),
                             analyst.has_regression()};
  ASSIGN_OR_RETURN(run.plan, Analyse(run.system, premises));
  if (closed_loop && run.plan.first_round() > 1 &&
      granted.mechanism() == v1::MECHANISM_TRUNCATED_GAUSSIAN) {
    run.plan.set_distance_is_claimed(true);
    *run.plan.mutable_distance_note() +=
        " It also needs every answer to stay clear of the ends of its range, where this session's "
        "mechanism clamps the noise.";
  }
  RETURN_IF_ERROR(SizeUp(dataset.rows, run));
  run.plan.set_price((run.plan.last_round() - run.plan.first_round() + 1) * given.queries_size() +
                     analyst.scores_size());
  // The scores count as one more round, as they too depend on the last K alone.
  run.policy = PolicyOfRun(policy, FromProto(run.plan.model()), run.plan.price(), dataset.rows);
  if (run.policy.half_width) run.plan.set_half_width(*run.policy.half_width);
  run.plan.mutable_warnings()->Add(warnings.begin(), warnings.end());
  RETURN_IF_ERROR(Review(analyst, scope, run));
  return run;
}

}  // namespace holdout
