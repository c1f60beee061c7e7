#include "server/benchmark/evaluate.h"

#include <future>
#include <utility>

#include "absl/algorithm/container.h"
#include "server/access/entries.h"
#include "server/access/timestamp.h"
#include "server/base/problem.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/model_file.h"
#include "server/benchmark/stored_models.h"
#include "server/benchmark/views.h"
#include "server/benchmark/withheld.h"
#include "server/store/drafts.h"
#include "server/system/crypto.h"
#include "server/testset/packages.h"
#include "server/testset/predictions.h"

namespace holdout {
namespace {

constexpr int64_t kMaxModelsOfAnAnalyst = 10'000;

absl::Status CheckEvaluation(const v1::EvaluateRequest& request, const v1::BenchmarkGrant& grant) {
  if (grant.role() == v1::ROLE_READER)
    return absl::PermissionDeniedError(grant.analyst() + " may only read this benchmark.");
  if (request.precise() && request.open_only())
    return Invalid("Give ⟦precise⟧ or ⟦open_only⟧, not both.");
  if (!request.name().empty()) return CheckModelName(request.name());
  if (request.open_only()) return RequireSight(grant);
  return WrongSetting("name",
                      "must name the model, unless ⟦open_only⟧ asks for its free scores alone");
}

absl::Status OtherPredictions(const std::string& name) {
  return NameTaken(name,
                   absl::StrFormat("There is a model %s already, with other predictions. Choose "
                                   "another name, or pass ⟦replace⟧, which refunds nothing.",
                                   Quoted(name)));
}

// The caller's own model of this name, unless it is to be replaced, if it was sent for an earlier
// edition or has been completed. The rows that the latter lacked count as missing, since they may
// be sent again.
absl::StatusOr<std::optional<LoadedModel>> ModelToComplete(const Context& context,
                                                           const Caller& caller,
                                                           const v1::EvaluateRequest& request,
                                                           const BenchmarkRecord& benchmark,
                                                           const SecretTable& table) {
  if (request.replace() || benchmark.description.edition() == 1) return std::nullopt;
  ASSIGN_OR_RETURN(const auto stored, context.store.Read([&](Transaction& transaction) {
    return FindModel(transaction, benchmark.id, request.name());
  }));
  if (!stored || (!caller.is_owner && stored->description.analyst() != caller.name))
    return std::nullopt;
  v1::Model first_sent = stored->description;
  const bool is_whole = first_sent.edition() == benchmark.description.edition();
  if (is_whole && first_sent.completed_from() == 0) return std::nullopt;
  if (is_whole) first_sent.set_edition(first_sent.completed_from());
  ModelShelf shelf(context, benchmark, table);
  ASSIGN_OR_RETURN(LoadedModel model, shelf.Load(*stored));
  ASSIGN_OR_RETURN(model.missing, shelf.MissingRows(first_sent));
  return model;
}

// The file has just the rows that the model lacks, or else all rows and says the same of the
// others.
absl::Status Complete(const LoadedModel& earlier, const v1::Benchmark& benchmark, SentModel& sent) {
  const v1::Model& before = earlier.record.description;
  const bool alike = before.input() == sent.description.input() &&
                     before.threshold() == sent.description.threshold() &&
                     earlier.record.column_names == ColumnNamesOf(sent.cells);
  if (sent.partial && !alike)
    return Invalid("These rows are not of the same kind as the rest of %s. Send all rows.",
                   Quoted(before.name()));
  const bool again = before.edition() == benchmark.edition();
  RowOrder shared;
  for (uint32_t row = 0; row < benchmark.open_rows() + benchmark.sealed_rows(); ++row) {
    if (absl::c_binary_search(earlier.missing, row) ? again : !sent.partial) shared.push_back(row);
  }
  if (!shared.empty() && !(alike && AgreeOn(shared, earlier.cells, sent.cells)))
    return OtherPredictions(before.name());
  if (again) {
    sent.cells = earlier.cells;
    sent.digest = earlier.record.digest;
  } else if (sent.partial) {
    sent.cells = Completed(earlier.cells, earlier.missing, sent.cells);
    sent.digest = Digest(earlier.record.digest + sent.digest);
    sent.description.set_completed_from(before.edition());
  }
  return absl::OkStatus();
}

// Whether to store the model. If that has been done already, `model` becomes the stored one. Only
// its sender is told whether a file is the same as a stored one, as per-item scores are secret.
absl::StatusOr<bool> MakeRoom(Transaction& transaction, const Caller& caller, bool replace,
                              bool for_good, ModelRecord& model) {
  const std::string name = model.description.name();
  ASSIGN_OR_RETURN(std::optional<ModelRecord> stored,
                   FindModel(transaction, model.benchmark_id, name));
  if (!stored) return true;
  if (!caller.is_owner && stored->description.analyst() != caller.name)
    return NameTaken(
        name, absl::StrFormat("Someone else has a model %s. Choose another name.", Quoted(name)));
  if (stored->digest == model.digest &&
      stored->description.edition() == model.description.edition() &&
      (!for_good || stored->subject == model.subject)) {
    model = *std::move(stored);
    return false;
  }
  if (!replace) {
    return OtherPredictions(name);
  }
  ASSIGN_OR_RETURN(const auto scores, ScoresOf(transaction, model.benchmark_id, stored->subject));
  if (absl::c_any_of(scores, [](const ScoreRecord& each) { return each.score.final(); })) {
    return NameTaken(
        name, absl::StrFormat(
                  "The model %s was in the final, and so stays as it is. Choose another name.",
                  Quoted(name)));
  }
  model.description.set_hidden(stored->description.hidden());
  if (for_good) RETURN_IF_ERROR(EraseModel(transaction, *stored));
  return true;
}

}  // namespace

absl::StatusOr<v1::EvaluateResponse> Evaluate(const Context& context, const Caller& caller,
                                              const v1::EvaluateRequest& request,
                                              const UploadStream& file) {
  ASSIGN_OR_RETURN(const BenchmarkAccess access,
                   OpenBenchmark(context, caller, request.benchmark()));
  const v1::Benchmark& benchmark = access.benchmark.description;
  RETURN_IF_ERROR(CheckEvaluation(request, access.grant));
  if (access.IsCounted() && !caller.end_run) return TakesOnlyPackages(benchmark.name());
  RETURN_IF_ERROR(RequireSegments(access, request.by()));
  ASSIGN_OR_RETURN(
      std::vector<std::string> metrics,
      ReadMetricNames(request.metrics().empty() ? benchmark.rules().metrics() : request.metrics()));
  ASSIGN_OR_RETURN(const auto table, RowsOfEdition(context, access.benchmark));
  Warnings warnings;
  ASSIGN_OR_RETURN(const auto earlier,
                   ModelToComplete(context, caller, request, access.benchmark, *table));
  // A model that is not kept need not have been run on the sealed rows.
  const bool kept = !request.name().empty();
  const RowOrder part = earlier ? earlier->missing : (kept ? RowOrder() : OpenRowsOf(*table));
  ASSIGN_OR_RETURN(SentModel sent,
                   ReadModel(request, metrics, file, benchmark, *table, part, warnings));
  if (earlier) RETURN_IF_ERROR(Complete(*earlier, benchmark, sent));
  if (sent.description.input() == v1::MODEL_INPUT_SCORES) {
    const Column runs = std::move(OpenSideOf({table.get(), {&sent.cells}}).models[0].columns[1]);
    sent.description.set_runs(static_cast<int64_t>(*absl::c_min_element(runs)));
  }

  ModelRecord model = {.benchmark_id = access.benchmark.id,
                       .subject = Digest(sent.digest + caller.name + " " + request.name()),
                       .digest = sent.digest,
                       .description = sent.description};
  model.description.set_name(request.name());
  model.column_names = ColumnNamesOf(sent.cells);
  model.description.set_analyst(caller.name);
  *model.description.mutable_time() = ToTimestamp(context.now());
  model.description.set_edition(benchmark.edition());
  if (earlier) model.description.set_analyst(earlier->record.description.analyst());
  if (earlier && earlier->missing.empty()) model.subject = earlier->record.subject;
  const bool replace = request.replace() || earlier;
  // It is written while it is being scored.
  Draft draft(context.store, access.benchmark.id);
  std::future<absl::Status> drafted;
  if (kept) {
    ASSIGN_OR_RETURN(const bool is_new, context.store.Read([&](Transaction& transaction) {
      return MakeRoom(transaction, caller, replace, /*for_good=*/false, model);
    }));
    if (is_new && !caller.is_owner && access.grant.models() >= kMaxModelsOfAnAnalyst)
      return Refusal(absl::StrCat("An analyst may store ", kMaxModelsOfAnAnalyst, " models."),
                     access.grant);
    if (is_new)
      drafted = std::async(std::launch::async, [&] { return draft.AddTable(sent.cells); });
  }
  const bool is_drafted = drafted.valid();

  ASSIGN_OR_RETURN(metrics, MetricsFor(benchmark, request.metrics(), {&model}, warnings));
  BenchmarkRows rows = {table.get(), {&sent.cells}};
  Segmenting segmenting;
  if (sent.own_segments) {
    rows.own_segments = &sent.own_segments->numbers;
    rows.segments = sent.own_segments->names.size();
    segmenting = {request.by(), sent.own_segments->names, /*is_public=*/true,
                  PredictionsDigest({.columns = {sent.own_segments->numbers}})};
  } else {
    ASSIGN_OR_RETURN(segmenting, SegmentBy(benchmark, request.by(), rows));
  }
  AuditRequest audit = {access.benchmark};
  ASSIGN_OR_RETURN(audit.items, ItemsFor(benchmark, {&model}, rows, metrics, segmenting));
  for (AuditItem& item : audit.items) {
    if (request.open_only()) item.claim.reset();
    item.precise = request.precise() && item.record.score.segment().empty();
  }
  if (request.precise()) {
    RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
      return RecallIntervals(transaction, access.benchmark, audit.items);
    }));
  }
  if (kept) {
    audit.store_model = [&](Transaction& transaction) -> absl::StatusOr<bool> {
      ASSIGN_OR_RETURN(const bool is_new,
                       MakeRoom(transaction, caller, replace, /*for_good=*/true, model));
      if (!is_new) return false;
      if (!is_drafted) return absl::UnavailableError("The model has just changed. Send it again.");
      ASSIGN_OR_RETURN(model.number, draft.Publish(transaction));

      RETURN_IF_ERROR(InsertModel(transaction, model));
      return true;
    };
    if (is_drafted) audit.before_commit = [&] { return drafted.get(); };
  }
  ASSIGN_OR_RETURN(const AuditReceipt receipt, Audit(context, caller, audit));

  v1::EvaluateResponse response;
  Scores scores = ScoresIn(receipt, audit, 0, /*judged=*/false, warnings);
  if (RequireSight(access.grant).ok()) {
    response.set_summary(SummaryOfScore(request.name(), scores[0]));
    response.set_note(WhatIsPromised(benchmark, scores, !request.scores().empty()));
    response.mutable_scores()->Swap(&scores);
  } else {
    response.set_summary(request.name() +
                         " is stored. This token may only write, and so sees no score.");
  }
  *response.mutable_model() = model.description;
  response.set_looks(receipt.looks);
  response.set_unanswered(receipt.unanswered);
  *response.mutable_grant() = receipt.grant;
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

}  // namespace holdout
