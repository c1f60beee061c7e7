#include "server/benchmark/stored_models.h"

#include "server/access/entries.h"
#include "server/base/wording.h"
#include "server/guard/open_rows.h"
#include "server/guard/purse_hold.h"
#include "server/store/tables.h"
#include "server/table/text.h"

namespace holdout {

absl::StatusOr<ModelRecord> RequireModel(Transaction& transaction, const Caller& caller,
                                         const BenchmarkRecord& benchmark,
                                         const std::string& name) {
  ASSIGN_OR_RETURN(std::optional<ModelRecord> model, FindModel(transaction, benchmark.id, name));
  if (model && (caller.is_owner || !model->description.hidden())) return *std::move(model);
  return NoSuch("model", name, "GetBoard:" + benchmark.description.name());
}

absl::Status CheckModelName(const std::string& name) {
  // An excerpt escapes whatever could steer a terminal or a message.
  if (!name.empty() && name.size() <= 200 && Trim(name) == name && Excerpt(name, 200) == name)
    return absl::OkStatus();
  return Invalid(
      "A model's name is 1 to 200 bytes of printable text with no space at either end, "
      "not %s.",
      Quoted(name));
}

absl::StatusOr<std::shared_ptr<const SecretTable>> RowsOfEdition(const Context& context,
                                                                 const BenchmarkRecord& benchmark) {
  ASSIGN_OR_RETURN(auto table, context.tables.Get(benchmark.id, benchmark.rows_file));
  if (table->version != benchmark.rows_file) return JustRevised();
  return table;
}

void ModelShelf::Add(int64_t edition, const Ids& ids) {
  editions_[edition] = {std::ssize(ids.all()), ids.FindAll(table_.ids->all())};
}

absl::StatusOr<const ModelShelf::Edition*> ModelShelf::Find(int64_t edition) {
  if (editions_.contains(edition)) return &editions_.at(edition);
  ASSIGN_OR_RETURN(const auto earlier, context_.store.Read([&](Transaction& transaction) {
    return EarlierEditions(transaction, benchmark_.id);
  }));
  for (const EditionRecord& each : earlier) {
    if (each.edition != edition) continue;
    ASSIGN_OR_RETURN(const SecretTable split,
                     LoadTable(context_.store, benchmark_.id, each.file, each.table));
    Add(edition, *split.ids);
    return &editions_.at(edition);
  }
  return JustRevised();
}

absl::StatusOr<RowOrder> ModelShelf::MissingRows(const v1::Model& model) {
  RowOrder missing;
  if (model.edition() == benchmark_.description.edition()) return missing;
  ASSIGN_OR_RETURN(const Edition* edition, Find(model.edition()));
  // Only the grades of free answers are kept, and which sealed answers were corrected is secret.
  const bool graded = model.input() == v1::MODEL_INPUT_ANSWERS;
  for (uint32_t row = 0; row < edition->places.size(); ++row) {
    if (graded || edition->places[row] == Ids::kNoRow) missing.push_back(row);
  }
  return missing;
}

absl::Status ModelShelf::MakeRoomFor(const Caller& caller, const std::vector<std::string>& names,
                                     int64_t more) const {
  // A cell is held as it was stored, on its side of the split, and as a metric's input.
  constexpr int64_t kBytesOfACell = 3 * sizeof(double);
  constexpr int64_t kColumnsOfScratch = 4;
  int64_t columns = 0;
  RETURN_IF_ERROR(context_.store.Read([&](Transaction& transaction) {
    for (const std::string& name : names) {
      ASSIGN_OR_RETURN(const auto model, FindModel(transaction, benchmark_.id, name));
      columns += model ? std::ssize(model->column_names) + kColumnsOfScratch : 0;
    }
    return absl::OkStatus();
  }));
  return caller.hold(columns * table_.rows * kBytesOfACell + more);
}

absl::StatusOr<LoadedModel> ModelShelf::Load(ModelRecord record) {
  LoadedModel model = {std::move(record)};
  const v1::Model& description = model.record.description;
  const Edition* earlier = nullptr;
  if (description.edition() != benchmark_.description.edition()) {
    ASSIGN_OR_RETURN(earlier, Find(description.edition()));
  }
  RETURN_IF_ERROR(context_.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto now, FindModel(transaction, benchmark_.id, description.name()));
    if (!now || now->number != model.record.number)
      return absl::UnavailableError("A model has just changed. Send the request again.");
    ASSIGN_OR_RETURN(model.cells, LoadModel(transaction, model.record,
                                            earlier != nullptr ? earlier->rows : table_.rows));
    return absl::OkStatus();
  }));
  if (earlier != nullptr) model.cells = OnOtherRows(model.cells, earlier->places);
  ASSIGN_OR_RETURN(model.missing, MissingRows(description));
  return model;
}

absl::StatusOr<LoadedModel> ModelShelf::Require(const Caller& caller, const std::string& name) {
  ASSIGN_OR_RETURN(ModelRecord record, context_.store.Read([&](Transaction& transaction) {
    return RequireModel(transaction, caller, benchmark_, name);
  }));
  ASSIGN_OR_RETURN(LoadedModel model, Load(std::move(record)));
  if (model.missing.empty()) return model;
  return Invalid("The model %s lacks %s of edition %d. Send them under its name to complete it.",
                 Quoted(name), Count(std::ssize(model.missing), "row"),
                 benchmark_.description.edition());
}

}  // namespace holdout
