#include "server/benchmark/packages.h"

#include "server/access/entries.h"
#include "server/benchmark/evaluate.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/model_file.h"
#include "server/benchmark/sentences.h"
#include "server/benchmark/standings.h"
#include "server/benchmark/stored_models.h"
#include "server/benchmark/views.h"
#include "server/benchmark/withheld.h"
#include "server/store/datasets.h"

namespace holdout {
namespace {

class BenchmarkForRuns final : public TestSet {
 public:
  BenchmarkForRuns(Facts facts, BenchmarkAccess access)
      : TestSet(std::move(facts)), access_(std::move(access)) {}

  absl::StatusOr<std::shared_ptr<const SecretTable>> Rows(const Context& context) const override {
    return RowsOfEdition(context, access_.benchmark);
  }

  absl::Status SaveFeatures(Transaction& transaction, const v1::Features& features) const override {
    BenchmarkRecord record = access_.benchmark;
    *record.description.mutable_features() = features;
    return SaveBenchmark(transaction, record);
  }

  absl::Status Admit(const Context& /*context*/, Transaction& transaction,
                     const v1::SendPackageRequest& request, int64_t /*waiting*/) const override {
    const v1::BenchmarkGrant& grant = access_.grant;
    if (grant.role() == v1::ROLE_READER)
      return absl::PermissionDeniedError(grant.analyst() + " may only read this benchmark.");
    if (request.check()) return absl::OkStatus();
    if (request.name().empty())
      return WrongSetting("name",
                          "must name the model, unless ⟦check⟧ asks for a free trial alone");
    RETURN_IF_ERROR(CheckModelName(request.name()));
    ASSIGN_OR_RETURN(const Purse purse, PurseOf(transaction, access_.benchmark));
    if (purse.finals > 0)
      return absl::FailedPreconditionError(
          "The final has been run on these rows, so no more models can be scored.");
    if (grant.has_max_debt() && grant.debt() >= grant.max_debt())
      return Refusal(grant.analyst() +
                         " has reached its limit of debt, so no run could be scored. The owner can "
                         "raise ⟦surprises⟧.",
                     Counted(grant));
    ASSIGN_OR_RETURN(const auto stored, FindModel(transaction, id(), request.name()));
    if (!stored) return absl::OkStatus();
    const bool is_own = grant.analyst().empty() || stored->description.analyst() == grant.analyst();
    if (is_own && (request.replace() || stored->description.edition() != benchmark().edition()))
      return absl::OkStatus();
    return NameTaken(request.name(), absl::StrCat("There is a model ", Quoted(request.name()),
                                                  " already. Choose another name",
                                                  is_own ? ", or pass ⟦replace⟧." : "."));
  }

  absl::Status CheckOutput(const Upload& output, const std::string& id_column,
                           const Ids& ids) const override {
    const SecretTable sample(
        Table{.rows = std::ssize(ids.all()), .id_column = id_column, .ids = ids});
    ASSIGN_OR_RETURN(const std::vector<std::string> metrics,
                     ReadMetricNames(benchmark().rules().metrics()));
    Warnings unused;
    ASSIGN_OR_RETURN(const SentModel sent,
                     ReadModel({}, metrics, StreamOf(output), benchmark(), sample, {}, unused));
    const ModelRecord model = {.column_names = ColumnNamesOf(sent.cells),
                               .description = sent.description};
    // A real run's warnings are withheld, so the trial must be where a metric is found not to suit.
    return MetricsFor(benchmark(), benchmark().rules().metrics(), {&model}, unused).status();
  }

  absl::Status Score(const Context& context, Caller submitter, const RunRecord& record,
                     const Upload& output) const override {
    v1::EvaluateRequest request;
    request.set_benchmark(benchmark().name());
    request.set_name(record.run().name());
    request.set_replace(true);  // Admit has settled that.
    return Evaluate(context, submitter, request, StreamOf(output)).status();
  }

  absl::Status Remember(Transaction& transaction, RunRecord& record) const override {
    ASSIGN_OR_RETURN(const ModelRecord model, RequireModel(transaction, {.is_owner = true},
                                                           access_.benchmark, record.run().name()));
    for (const std::string& metric : benchmark().rules().metrics()) {
      ASSIGN_OR_RETURN(const auto kept,
                       FindScore(transaction, id(), model.subject, FigureKey(metric, "", "")));
      if (kept) *record.stored.add_scores() = kept->score;
    }
    return absl::OkStatus();
  }

  absl::Status Report(const Context& /*context*/, Transaction& /*transaction*/,
                      const RunRecord& record, v1::GetModelRunResponse& response) const override {
    v1::EvaluateResponse& evaluation = *response.mutable_evaluation();
    const std::string& name = record.run().name();
    evaluation.mutable_model()->set_name(name);
    evaluation.mutable_model()->set_analyst(record.run().submitter());
    evaluation.mutable_model()->set_edition(record.run().edition());
    *evaluation.mutable_grant() = access_.IsCounted() ? Counted(access_.grant) : access_.grant;
    evaluation.set_summary(name + " is stored, and this token sees no score of it.");
    if (!RequireSight(access_.grant).ok() || record.stored.scores().empty())
      return absl::OkStatus();
    for (const v1::Score& score : record.stored.scores())
      *evaluation.add_scores() = access_.IsCounted() ? Counted(score) : score;
    evaluation.set_summary(SummaryOfScore(name, evaluation.scores(0)));
    evaluation.set_note(WhatIsPromised(benchmark(), evaluation.scores()));
    return absl::OkStatus();
  }

  // Each metric has its score, perhaps a final one, and its look's finding, which shows in the debt
  // of any benchmark that shares the purse. The last bit is whether the predictions were those of
  // the model that they replaced.
  int64_t BitsOfScores() const override {
    constexpr int64_t kBitsOfAFinding = 80;  // Its kind, its shift and its doublings.
    return benchmark().rules().metrics_size() * (int64_t{2} * kBitsOfAScore + kBitsOfAFinding) + 1;
  }

 private:
  const v1::Benchmark& benchmark() const { return access_.benchmark.description; }

  BenchmarkAccess access_;
};

}  // namespace

absl::StatusOr<TestSetPointer> FindBenchmarkForRuns(Transaction& transaction, const Caller& caller,
                                                    const std::string& name) {
  absl::StatusOr<BenchmarkAccess> access = RequireBenchmark(transaction, caller, name);
  if (absl::IsNotFound(access.status()) || absl::IsPermissionDenied(access.status()))
    return nullptr;
  RETURN_IF_ERROR(access.status());
  const v1::Benchmark& benchmark = access->benchmark.description;
  TestSet::Facts facts = {access->benchmark.id, name, benchmark.edition()};
  if (benchmark.has_features()) facts.features = benchmark.features();
  if (benchmark.target_kind() != v1::TARGET_KIND_NONE)
    facts.targets = {benchmark.rules().target_column()};
  facts.labels.assign(benchmark.rules().labels().begin(), benchmark.rules().labels().end());
  facts.submitter_id = caller.analyst_id;
  return std::make_shared<BenchmarkForRuns>(std::move(facts), *std::move(access));
}

}  // namespace holdout
