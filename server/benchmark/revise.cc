#include "server/benchmark/revise.h"

#include <cmath>
#include <set>

#include "server/access/earlier_rows.h"
#include "server/access/entries.h"
#include "server/access/tokens.h"
#include "server/benchmark/figures.h"
#include "server/benchmark/rows_file.h"
#include "server/benchmark/stored_models.h"
#include "server/benchmark/views.h"
#include "server/guard/purse_hold.h"
#include "server/store/drafts.h"
#include "server/store/tables.h"
#include "server/system/crypto.h"

namespace holdout {
namespace {

class Reviser {
 public:
  Reviser(const Context& context, const Caller& owner, const v1::ReviseBenchmarkRequest& request,
          const BenchmarkRecord& before)
      : context_(context), owner_(owner), request_(request), before_(before), after_(before) {}

  absl::StatusOr<v1::ReviseBenchmarkResponse> Run(Pieces bytes) {
    v1::Benchmark& benchmark = after_.description;
    benchmark.set_edition(benchmark.edition() + 1);
    v1::BenchmarkRules& rules = *benchmark.mutable_rules();
    rules.mutable_ignored_columns()->MergeFrom(request_.ignored_columns());
    rules.set_independent_rows(rules.independent_rows() || request_.independent_rows());
    rules.set_ordered_ids(rules.ordered_ids() || request_.ordered_ids());

    ASSIGN_OR_RETURN(const auto old_rows, RowsOfEdition(context_, before_));
    // Both editions are held, with the side of each row and its place in the other.
    RETURN_IF_ERROR(owner_.hold(old_rows->rows * 300));
    KnownSides known;
    RETURN_IF_ERROR(ReadHistory(*old_rows, known));
    ASSIGN_OR_RETURN(file_, RowsFile::Read(owner_, std::move(bytes), request_.file(), benchmark));
    ASSIGN_OR_RETURN(split_, file_->Draw(known, history_.key, benchmark));
    for (size_t row = 0; row < file_->ids().size(); ++row)
      is_new_.push_back(!known.IsOpen(file_->ids()[row]).has_value());
    RETURN_IF_ERROR(context_.store.Read([&](Transaction& transaction) {
      return context_.remembered->Within([&] { return RequireUnseenRows(transaction); });
    }));
    ASSIGN_OR_RETURN(Table table, file_->ToTable(split_, after_));
    const v1::Dataset description = Described(table);
    SecretTable rows(std::move(table));

    CountChanges(*old_rows, rows);
    ModelShelf shelf(context_, after_, rows);
    shelf.Add(before_.description.edition(), *old_rows->ids);
    RETURN_IF_ERROR(SurveyModels(shelf, rows));
    Summarize();
    if (request_.validate_only()) return std::move(response_);

    RETURN_IF_ERROR(Publish(SplitAloneOf(*old_rows), description, rows));
    rows.version = after_.rows_file;
    context_.tables.Put(after_.id, std::move(rows));
    response_.set_applied(true);
    return std::move(response_);
  }

 private:
  // A row that was sealed under an earlier purse is open if it returns.
  absl::Status ReadHistory(const SecretTable& old_rows, KnownSides& known) {
    std::vector<EditionRecord> editions;
    RETURN_IF_ERROR(context_.store.Read([&](Transaction& transaction) {
      ASSIGN_OR_RETURN(const Purse purse, PurseOf(transaction, before_));
      RETURN_IF_ERROR(RequireAPurse(purse));
      ASSIGN_OR_RETURN(const std::string fingerprint, FingerprintOf(transaction, before_.id));
      history_ = HistoryIn(fingerprint);
      ASSIGN_OR_RETURN(editions, EarlierEditions(transaction, before_.id));
      return absl::OkStatus();
    }));
    const v1::BenchmarkRules& rules = before_.description.rules();
    seed_before_ = history_.key.seed;
    if (request_.fresh() || !history_.key.limit) {
      history_ = {before_.description.name(),
                  {RandomHex(context_.random, 2),
                   static_cast<uint64_t>(std::ldexp(rules.open_fraction(), 64))},
                  rules.open_fraction(),
                  rules.confidence(),
                  history_.supersedes,
                  /*follows_the_key=*/false};
      after_.split_seed = history_.key.seed;
    }

    known.seals_the_rest = request_.fresh();
    known.Add(SplitAloneOf(old_rows), request_.fresh());
    for (const EditionRecord& each : editions) {
      ASSIGN_OR_RETURN(const SecretTable split,
                       LoadTable(context_.store, before_.id, each.file, each.table));
      known.Add(SplitAloneOf(split), request_.fresh() || each.purse_id != before_.purse_id);
    }
    return absl::OkStatus();
  }

  absl::Status RequireAPurse(const Purse& purse) const {
    if (request_.fresh() || purse.finals == 0) return absl::OkStatus();
    return Invalid(
        "The final has been run on these rows, so a revision could certify nothing. Add new rows, "
        "and pass ⟦fresh⟧.");
  }

  // A row may be sealed only if it is new to everyone, or has been sealed under this very purse.
  absl::Status RequireUnseenRows(Transaction& transaction) const {
    const auto under_other_ids = [&](const std::string& name) {
      return Invalid(
          "%s: it has rows of the benchmark %s under other ids, which would give them new sides. "
          "Leave them out, or give them the ids that they had.",
          file_->name(), name);
    };
    ASSIGN_OR_RETURN(const auto all, AllFingerprints(transaction));
    std::set<std::string> own_seeds;
    for (const FingerprintRecord& each : all) {
      if (each.name == request_.benchmark()) own_seeds.insert(HistoryIn(each.bytes).key.seed);
      if (each.purse_id != 0 && file_->fingerprint().RepeatsUnderNewIds(each.bytes, is_new_))
        return under_other_ids(each.name);
    }
    ASSIGN_OR_RETURN(
        const auto earlier,
        FindEarlierRows(context_, transaction, file_->fingerprint(), request_.benchmark()));
    for (const EarlierTestSet& each : earlier) {
      if (!each.IsBenchmark()) continue;
      if (!each.rows.same_ids) return under_other_ids(each.name);
      const bool shares_the_purse = each.rows.history.key.seed == seed_before_;
      const bool foreign = !own_seeds.contains(each.rows.history.key.seed);
      const bool sealed_again = absl::c_any_of(each.rows.sides, [&](const auto& row_and_side) {
        return split_.sides[row_and_side.first] == kPrivateRow &&
               (row_and_side.second || request_.fresh() || !shares_the_purse);
      });
      if (foreign || sealed_again) {
        return Invalid(
            "%s: some of its rows have been in the benchmark %s, with another split or purse. "
            "Leave them out.",
            file_->name(), each.name);
      }
    }
    return absl::OkStatus();
  }

  v1::Dataset Described(const Table& table) const {
    v1::Dataset description = DescribeTable(table);
    description.set_name(before_.description.name());
    return description;
  }

  // Of the targets it reads those alone that were open and still are.
  void CountChanges(const SecretTable& old_rows, const SecretTable& rows) {
    const RowOrder places = old_rows.ids->FindAll(rows.ids->all());
    response_.set_added_rows(absl::c_count(places, Ids::kNoRow));
    response_.set_kept_rows(rows.rows - response_.added_rows());
    response_.set_dropped_rows(old_rows.rows - response_.kept_rows());

    const RowOrder open_before = OpenRowsOf(old_rows);
    const RowOrder open = OpenRowsOf(rows);
    const Column targets_before = std::move(OpenSideOf({&old_rows}).targets.columns[0]);
    const Column targets = std::move(OpenSideOf({&rows}).targets.columns[0]);
    int64_t corrected = 0;
    for (size_t i = 0; i < open.size(); ++i) {
      const auto found = absl::c_lower_bound(open_before, places[open[i]]);
      if (found != open_before.end() && *found == places[open[i]])
        corrected += targets_before[found - open_before.begin()] != targets[i] ? 1 : 0;
    }
    response_.set_corrected_open_rows(corrected);
  }

  // Finds what each model lacks, and the open scores of those that lack nothing.
  absl::Status SurveyModels(ModelShelf& shelf, const SecretTable& rows) {
    ASSIGN_OR_RETURN(const auto models, context_.store.Read([&](Transaction& transaction) {
      return AllModels(transaction, before_.id);
    }));
    for (const ModelRecord& record : models) {
      ASSIGN_OR_RETURN(const RowOrder missing, shelf.MissingRows(record.description));
      missing_[record.number] = std::ssize(missing);
      if (!missing.empty()) response_.set_incomplete_models(response_.incomplete_models() + 1);
      if (!missing.empty() || request_.validate_only()) continue;
      Warnings unused;
      const auto metrics = MetricsFor(after_.description, {}, {&record}, unused);
      if (!metrics.ok()) continue;
      ASSIGN_OR_RETURN(const LoadedModel model, shelf.Load(record));
      ASSIGN_OR_RETURN(const auto items, ItemsFor(after_.description, {&record},
                                                  {&rows, {&model.cells}}, *metrics, {}));
      for (const AuditItem& item : items) open_scores_.push_back(item.record);
    }
    return absl::OkStatus();
  }

  void Summarize() {
    const v1::Benchmark& benchmark = after_.description;
    response_.set_edition(benchmark.edition());
    response_.set_open_rows(benchmark.open_rows());
    response_.set_sealed_rows(benchmark.sealed_rows());
    response_.mutable_warnings()->Add(file_->warnings().begin(), file_->warnings().end());
    std::string text = absl::StrFormat(
        "Edition %d of %s has %d open and %d sealed rows. It keeps %s, adds %d and drops %d.",
        benchmark.edition(), benchmark.name(), benchmark.open_rows(), benchmark.sealed_rows(),
        Count(response_.kept_rows(), "row"), response_.added_rows(), response_.dropped_rows());
    if (benchmark.target_kind() == v1::TARGET_KIND_CLASSES ||
        benchmark.target_kind() == v1::TARGET_KIND_NUMBERS)
      absl::StrAppend(&text, " It corrects ", Count(response_.corrected_open_rows(), "open target"),
                      ". Sealed ones are not counted.");
    text += request_.fresh()
                ? " All earlier rows become open, and the new ones are sealed under a new purse."
                : " Rows keep their side, and the purse goes on.";
    text += " No certified score or win carries over.";
    if (response_.incomplete_models() > 0) {
      absl::StrAppend(
          &text, " ", Count(response_.incomplete_models(), "model"), " must be sent again, ",
          benchmark.target_kind() == v1::TARGET_KIND_ANSWERS ? "to be graded anew."
                                                             : "for the new rows at least.");
    }
    response_.set_summary(text);
  }

  absl::Status Publish(const Table& old_split, const v1::Dataset& description,
                       const SecretTable& rows) {
    Draft old_draft(context_.store, before_.id);
    RETURN_IF_ERROR(old_draft.AddTable(old_split));
    Draft draft(context_.store, before_.id);
    RETURN_IF_ERROR(draft.AddTable(rows));
    const auto publish = [&](Transaction& transaction) {
      RETURN_IF_ERROR(SettlePurse(transaction));
      ASSIGN_OR_RETURN(const int64_t old_file, old_draft.Publish(transaction));
      RETURN_IF_ERROR(InsertEdition(
          transaction, before_.id,
          {before_.description.edition(), before_.purse_id, old_file, Described(old_split)}));
      ASSIGN_OR_RETURN(after_.rows_file, draft.Publish(transaction));
      RETURN_IF_ERROR(ReplaceRows(transaction, after_.id, after_.rows_file, description));
      RETURN_IF_ERROR(SaveBenchmark(transaction, after_));
      RETURN_IF_ERROR(MarkModels(transaction, rows.rows));
      return RecordChange(context_, transaction, request_.benchmark(), "", response_.summary());
    };
    return context_.store.Write([&](Transaction& transaction) {
      RETURN_IF_ERROR(Authenticate(transaction, owner_.token_hash).status());
      return context_.remembered->Within([&] { return publish(transaction); });
    });
  }

  // It also checks again all that may have changed since the file was read.
  absl::Status SettlePurse(Transaction& transaction) {
    PurseHold hold(context_, owner_, before_);
    RETURN_IF_ERROR(hold.Read(transaction));
    RETURN_IF_ERROR(RequireAPurse(hold.purse()));
    RETURN_IF_ERROR(RequireUnseenRows(transaction));
    ASSIGN_OR_RETURN(const auto now, FindBenchmark(transaction, request_.benchmark()));
    after_.description.mutable_rules()->set_surprises(now->description.rules().surprises());
    after_.description.mutable_rules()->set_publish_board(now->description.rules().publish_board());
    if (now->description.has_features())
      *after_.description.mutable_features() = now->description.features();

    ASSIGN_OR_RETURN(const int64_t unused_purse, RetireFingerprint(transaction, before_));
    const std::string fingerprint = file_->fingerprint().Encoded(history_, split_.sides);
    RETURN_IF_ERROR(SaveFingerprint(transaction, after_.id, fingerprint));
    RETURN_IF_ERROR(context_.remembered->SaveFingerprint(request_.benchmark(), fingerprint));
    if (!request_.fresh()) return absl::OkStatus();
    hold.Close();
    RETURN_IF_ERROR(hold.Save(transaction));
    after_.purse_id = unused_purse;
    after_.description.clear_continues();
    return ForgiveDebts(transaction, after_.id);
  }

  absl::Status MarkModels(Transaction& transaction, int64_t rows) {
    RETURN_IF_ERROR(EraseScoresAndWins(transaction, after_.id));
    for (const ScoreRecord& score : open_scores_)
      RETURN_IF_ERROR(SaveScore(transaction, after_.id, score));
    ASSIGN_OR_RETURN(std::vector<ModelRecord> models, AllModels(transaction, after_.id));
    for (ModelRecord& model : models) {
      // One that was sent just now is of the last edition.
      const int64_t of_the_last =
          model.description.input() == v1::MODEL_INPUT_ANSWERS ? rows : response_.added_rows();
      model.description.set_missing_rows(missing_.contains(model.number) ? missing_.at(model.number)
                                                                         : of_the_last);
      RETURN_IF_ERROR(SaveModelDescription(transaction, model));
    }
    return absl::OkStatus();
  }

  const Context& context_;
  const Caller& owner_;
  const v1::ReviseBenchmarkRequest& request_;
  const BenchmarkRecord& before_;
  BenchmarkRecord after_;
  RowHistory history_;
  std::string seed_before_;
  std::unique_ptr<RowsFile> file_;
  DrawnSplit split_;
  std::vector<bool> is_new_;  // For each of the file's rows, whether no edition has had its id.
  std::map<int64_t, int64_t> missing_;  // By each model's number.
  std::vector<ScoreRecord> open_scores_;
  v1::ReviseBenchmarkResponse response_;
};

}  // namespace

absl::StatusOr<v1::ReviseBenchmarkResponse> ReviseBenchmark(
    const Context& context, const Caller& owner, const v1::ReviseBenchmarkRequest& request,
    Pieces bytes) {
  ASSIGN_OR_RETURN(const BenchmarkAccess access,
                   OpenBenchmark(context, owner, request.benchmark()));
  const int64_t edition = access.benchmark.description.edition();
  if (request.has_edition() && request.edition() != edition) {
    return absl::FailedPreconditionError(
        absl::StrFormat("%s is at edition %d by now, and not at %d. Nothing was changed.",
                        request.benchmark(), edition, request.edition()));
  }
  return Reviser(context, owner, request, access.benchmark).Run(std::move(bytes));
}

}  // namespace holdout
