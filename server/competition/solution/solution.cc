#include "server/competition/solution/solution.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "absl/algorithm/container.h"
#include "server/access/earlier_rows.h"
#include "server/base/problem.h"
#include "server/store/competitions.h"
#include "server/store/tables.h"
#include "server/team_guard/team_guard.h"
#include "server/testset/independence.h"
#include "server/testset/targets.h"

namespace holdout {
namespace {

absl::StatusOr<Column> ReadUsage(const Sheet& sheet, size_t column) {
  Column usage;
  Examples wrong;
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    const absl::string_view cell = sheet.cells[column][row];
    const std::optional<double> value = UsageOf(cell);
    if (!value)
      wrong.Add([&] { return absl::StrFormat("line %d has %s", sheet.lines[row], Quoted(cell)); });
    usage.push_back(value.value_or(kIgnoredRow));
  }
  if (wrong.empty()) return usage;
  return Invalid(
      "%s: a usage is Public, Private or Ignored, but in column %s, %s. ⟦usage_column⟧ names "
      "another column.",
      sheet.name, Backquoted(sheet.schema.names()[column]), wrong.ToString());
}

class SolutionReader {
 public:
  // Without a `context`, it reads a mended solution.
  SolutionReader(const Context* context, v1::Competition& competition, Warnings& warnings)
      : context_(context),
        competition_(competition),
        rules_(*competition.mutable_rules()),
        input_(TaskOf(competition).metric->input),
        warnings_(warnings) {}

  const std::string& fingerprint() const { return fingerprint_; }

  absl::StatusOr<Table> Run(Upload upload) {
    ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(upload.options, kMaxDatasetBytes));
    options.hold = upload.hold;
    options.keep_cells = true;
    options.all_numbers = input_ != Input::kAnything;
    ASSIGN_OR_RETURN(sheet_, ReadSheet(std::move(upload.bytes), options));
    warnings_ = std::move(sheet_.warnings);
    RETURN_IF_ERROR(FindColumns(options.id_column));
    RETURN_IF_ERROR(PublishTargets());
    ASSIGN_OR_RETURN(Column usage, Split());
    std::vector<bool> ignored(usage.size());
    for (size_t row = 0; row < usage.size(); ++row) ignored[row] = usage[row] == kIgnoredRow;
    Task task = Strictest(TasksOf(competition_));
    if (!IsMending()) {
      RETURN_IF_ERROR(CheckIndependence());
      // Teams send one column for two classes, so any metric of numbers needs the positive one.
      const bool needs_positive = absl::c_any_of(TasksOf(competition_), [](const Task& each) {
        return each.metric->classes == Classes::kTwo || each.metric->input != Input::kLabel;
      });
      const ClassDemands demands = {.protects_rows = GuardOf(rules_).AddsNoise(),
                                    .needs_positive = needs_positive,
                                    .match_chosen = rules_.match() != v1::MATCH_UNSPECIFIED};
      if (!demands.match_chosen && input_ != Input::kNumber && input_ < Input::kText)
        task.match = Match::kValue;
      RETURN_IF_ERROR(SettleAnswers(sheet_, roles_, ignored, demands, task, warnings_));
      RETURN_IF_ERROR(PublishPredictions(task));
    }
    ASSIGN_OR_RETURN(Table targets, ReadTargets(roles_, ignored, task, sheet_, texts_));
    sheet_.schema = std::move(targets.schema);
    sheet_.columns = std::move(targets.columns);
    // No file has this name, and so no expression reads it.
    sheet_.schema.Add("", ColumnType::kNumber);
    sheet_.columns.push_back(std::move(usage));
    return SortedById();
  }

 private:
  bool IsMending() const { return context_ == nullptr; }
  const std::string& NameOf(size_t column) const { return sheet_.schema.names()[column]; }

  absl::Status FindColumns(const std::string& id_column) {
    NamedRoles named =
        RolesNamedBy(rules_, id_column.empty() ? competition_.id_column() : id_column);
    named.targets.assign(rules_.target_columns().begin(), rules_.target_columns().end());
    named.usage = rules_.usage_column();
    named.group = rules_.group_column();
    named.mentions = rules_.expression();
    named.uses_all = input_ == Input::kForAScorer || IsMending();
    named.of_numbers = input_ == Input::kNumber;
    if (IsMending())
      std::erase_if(named.ignored,
                    [&](const std::string& name) { return !sheet_.schema.Find(name); });

    if (named.targets.empty() && input_ == Input::kForAScorer &&
        !rules_.prediction_columns().empty())
      named.targets = {"*"};
    if (IsMending() && !sheet_.schema.Find(named.usage)) named.usage.clear();
    ASSIGN_OR_RETURN(roles_, FindRoles(sheet_, named));
    if (!IsMending()) competition_.set_id_column(NameOf(roles_.id));
    if (sheet_.id_column != roles_.id) sheet_.ids = std::exchange(sheet_.cells[roles_.id], {});
    if (input_ != Input::kForAScorer) return absl::OkStatus();
    std::vector<std::string> names;
    ASSIGN_OR_RETURN(texts_, GroupRowsById(roles_, sheet_, names));
    names[0] = competition_.id_column();
    competition_.mutable_solution_columns()->Assign(names.begin(), names.end());
    return absl::OkStatus();
  }

  // An exact score or the Ladder's is right on any rows. Noise and intervals count each row apart.
  absl::Status CheckIndependence() const {
    if (rules_.independent_rows() ||
        (!GuardOf(rules_).AddsNoise() && !(rules_.has_step() && TeamsInPool(rules_))))
      return absl::OkStatus();
    for (const size_t column : roles_.others)
      RETURN_IF_ERROR(RefuseRepeatedUnits(sheet_, column,
                                          "Keep one row for each value, or pass ⟦guard⟧ ladder "
                                          "without a ⟦step⟧, which promises no interval"));
    return absl::OkStatus();
  }

  absl::Status PublishTargets() {
    const Task task = Strictest(TasksOf(competition_));
    const bool several = roles_.targets.size() > 1;

    rules_.clear_target_columns();
    for (const size_t target : roles_.targets) rules_.add_target_columns(NameOf(target));
    if (several && (input_ == Input::kList || task.metric->TakesTexts()))
      return WrongSetting("target_columns", "can be only one for this metric");
    if (input_ == Input::kAnything) {
      const bool named = several || !rules_.prediction_columns().empty();
      competition_.set_prediction_type(
          ToProto(named ? ColumnType::kNumber : sheet_.schema.type(roles_.targets[0])));
    }
    const bool folds = roles_.one_hot && task.metric->HasClasses() &&
                       (task.metric->classes != Classes::kTwo || roles_.targets.size() == 2);
    if (!IsMending() || competition_.one_hot()) competition_.set_one_hot(folds);
    if (!competition_.one_hot()) return absl::OkStatus();
    if (rules_.labels().empty()) *rules_.mutable_labels() = rules_.target_columns();
    FoldOneHot(roles_, sheet_);
    return absl::OkStatus();
  }

  // A mended solution with no column of usage gets the present one's later.
  absl::StatusOr<Column> Split() {
    Column usage(sheet_.lines.size(), kPublicRow);
    rules_.set_usage_column(roles_.usage ? NameOf(*roles_.usage) : "");
    if (roles_.usage) {
      if (rules_.has_public_fraction() && !IsMending())
        return Invalid(
            "⟦public_fraction⟧ does not apply, as column %s says which rows are Public. To draw "
            "them at random all the same, pass ⟦ignored_columns⟧ %s.",
            Backquoted(rules_.usage_column()), Quoted(rules_.usage_column()));
      ASSIGN_OR_RETURN(usage, ReadUsage(sheet_, *roles_.usage));
    } else if (!IsMending()) {
      if (!rules_.has_public_fraction()) rules_.set_public_fraction(0.3);
      RETURN_IF_ERROR(Draw(usage));
    }
    competition_.set_public_rows(absl::c_count(usage, kPublicRow));
    competition_.set_private_rows(absl::c_count(usage, kPrivateRow));
    if (competition_.public_rows() == 0) return Invalid("%s: no row is Public.", sheet_.name);
    return usage;
  }

  // Rows that have been split before are drawn with the same seed, so those that teams could probe
  // do not become Private.
  absl::Status Draw(Column& usage) {
    const RowFingerprint rows(sheet_, sheet_.ids, roles_.id, roles_.targets[0]);
    ASSIGN_OR_RETURN(const auto earlier, FindEarlierRows(*context_, rows, competition_.name()));
    RowHistory history = {competition_.name(), {SeedFor(earlier, context_->random)}};
    const std::vector<bool> chosen = ChooseUnits(
        sheet_.ids, std::llround(rules_.public_fraction() * static_cast<double>(usage.size())),
        history.key);
    for (size_t row = 0; row < usage.size(); ++row)
      usage[row] = chosen[row] ? kPublicRow : kPrivateRow;
    fingerprint_ = rows.Encoded(history, usage);
    return absl::OkStatus();
  }

  absl::Status PublishPredictions(const Task& settled) {
    rules_.mutable_labels()->Assign(settled.labels.begin(), settled.labels.end());
    rules_.set_hide_labels(settled.hide_labels);
    rules_.set_match(static_cast<v1::Match>(settled.match));
    competition_.set_refuses_slips(settled.refuses_slips);
    const bool mixed = absl::c_any_of(
        TasksOf(competition_), [&](const Task& each) { return each.metric->input != input_; });
    competition_.set_takes_probabilities(mixed ||
                                         (competition_.one_hot() && input_ == Input::kLabel));
    const bool by_class = ReadingOf(competition_).metric->input == Input::kProbability &&
                          (rules_.labels_size() > 2 || competition_.one_hot());
    if (roles_.targets.size() > 1 && (by_class || settled.hide_labels)) {
      return Invalid("%s: with several targets, each must have %s. Together they have more.",
                     sheet_.name, by_class ? "the same two classes" : "the same few classes");
    }
    auto& columns = *competition_.mutable_prediction_columns();
    columns = by_class ? rules_.labels() : rules_.prediction_columns();
    if (columns.empty() && roles_.targets.size() > 1) columns = rules_.target_columns();
    if (columns.empty()) *columns.Add() = rules_.target_columns(0);
    return absl::OkStatus();
  }

  absl::StatusOr<Table> SortedById() {
    Column& places = sheet_.columns.emplace_back(texts_.size() > 0 ? sheet_.lines.size() : 0);
    std::iota(places.begin(), places.end(), 0);
    if (places.empty()) sheet_.columns.pop_back();
    sheet_.id_column = 0;
    ASSIGN_OR_RETURN(Table table, MakeTable(std::move(sheet_)));
    table.id_column = competition_.id_column();
    if (texts_.size() == 0) return table;
    for (const double place : table.columns.back())
      table.texts.Add(texts_[static_cast<size_t>(place)]);
    table.columns.pop_back();
    return table;
  }

  Sheet sheet_;
  const Context* context_;
  v1::Competition& competition_;
  v1::Rules& rules_;
  const Input input_;
  Warnings& warnings_;
  Roles roles_;
  TextColumn texts_;
  std::string fingerprint_;
};

}  // namespace

absl::StatusOr<Table> ReadSolution(const Context& context, Upload upload,
                                   v1::Competition& competition, std::string& fingerprint,
                                   Warnings& warnings) {
  SolutionReader reader(&context, competition, warnings);
  absl::StatusOr<Table> solution = reader.Run(std::move(upload));
  fingerprint = reader.fingerprint();
  return solution;
}

absl::StatusOr<Table> ReadMendedSolution(Upload upload, v1::Competition& competition,
                                         Warnings& warnings) {
  return SolutionReader(nullptr, competition, warnings).Run(std::move(upload));
}

}  // namespace holdout
