#include "server/admin/datasets.h"

#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "server/access/budget.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/names.h"
#include "server/access/timestamp.h"
#include "server/access/upload.h"
#include "server/admin/publish.h"
#include "server/mechanism/advice.h"
#include "server/mechanism/check.h"
#include "server/mechanism/resolve.h"
#include "server/privacy/counting.h"
#include "server/store/drafts.h"
#include "server/store/tables.h"
#include "server/table/reader.h"
#include "server/testset/independence.h"
#include "server/testset/roles.h"

namespace holdout {
namespace {

std::optional<double> CapOf(const v1::NewDataset& request) {
  return IfSet(request.has_total_epsilon(), request.total_epsilon());
}

absl::StatusOr<DatasetRecord> Describe(const Context& context, const v1::NewDataset& request,
                                       const Table& table) {
  DatasetRecord dataset = {.description = DescribeTable(table), .requested = request.policy()};
  v1::Dataset& description = dataset.description;
  description.set_name(request.name());
  const Policy requested = FromProto(request.policy());
  ASSIGN_OR_RETURN(const Policy policy,
                   ResolvePolicy(requested, FactsFor(requested, table.rows, CapOf(request))));
  *description.mutable_policy() = ToProto(policy);
  description.set_sampling_error(SamplingError(table.rows));
  *description.mutable_create_time() = ToTimestamp(context.now());
  if (!description.policy().has_epsilon()) return dataset;
  description.mutable_total()->set_delta(description.policy().delta());
  if (request.has_total_epsilon()) {
    description.mutable_total()->set_total_epsilon(request.total_epsilon());
  }
  return dataset;
}

// Analysts are told which columns may be missing, so the owner says it, and not the cells.
absl::Status DeclareMissingCells(const v1::NewDataset& request, Sheet& sheet) {
  const bool all = absl::c_linear_search(request.may_be_missing(), "*") && !sheet.schema.Find("*");
  for (const std::string& name : request.may_be_missing()) {
    if (all) break;
    ASSIGN_OR_RETURN(const size_t column, RequireColumn(sheet, "⟦may_be_missing⟧", name));
    sheet.schema.Publish(column,
                         {.may_be_missing = sheet.schema.type(column) != ColumnType::kText});
  }
  Examples undeclared;
  for (size_t i = 0; i < sheet.schema.size(); ++i) {
    if (i == sheet.id_column || sheet.schema.type(i) == ColumnType::kText) continue;
    if (all) sheet.schema.Publish(i, {.may_be_missing = true});
    const Column& cells = sheet.columns[i];
    const auto gap = absl::c_find_if(cells, [](double cell) { return std::isnan(cell); });
    if (gap == cells.end() || sheet.schema.facts(i).may_be_missing) continue;
    undeclared.Add([&] {
      return absl::StrFormat("%s (first on line %d)", Backquoted(sheet.schema.names()[i]),
                             sheet.lines[gap - cells.begin()]);
    });
  }
  if (undeclared.empty()) return absl::OkStatus();
  return Invalid(
      "%s: cells are missing in %s. Name each such column with ⟦may_be_missing⟧, or pass "
      "⟦may_be_missing⟧ '*' for all. Analysts then see that, and must say what a missing cell "
      "counts as.",
      sheet.name, undeclared.ToString());
}

absl::StatusOr<Table> CheckedTable(const v1::NewDataset& request, Sheet sheet) {
  RETURN_IF_ERROR(DeclareMissingCells(request, sheet));
  for (size_t i = 0; i < sheet.schema.size() && !request.independent_rows(); ++i) {
    if (i == sheet.id_column) continue;
    RETURN_IF_ERROR(RefuseRepeatedUnits(
        sheet, i,
        "The noise also protects one row, and not all of a person's. Keep one row for each value"));
  }
  const std::string name = sheet.name;
  ASSIGN_OR_RETURN(Table table, MakeTable(std::move(sheet)));
  for (size_t i = 0; i < table.schema.size() && table.ids && !request.ordered_ids(); ++i)
    RETURN_IF_ERROR(RefuseSortedColumn(name, table.schema.names()[i], table.columns[i]));
  return table;
}

void Advise(const v1::Dataset& dataset, const Schema& schema, Warnings& warnings) {
  if (const std::optional<size_t> id = schema.Find("id"); id && dataset.id_column().empty()) {
    warnings.push_back(
        absl::StrFormat("analysts cannot bring columns of their own, as the dataset has no ids. "
                        "⟦id_column⟧ %s would "
                        "publish that column as its ids.",
                        schema.names()[*id]));
  }
  const Policy policy = FromProto(dataset.policy());
  if (dataset.total().has_total_epsilon())
    WarnOfCap(policy, dataset.rows(), dataset.total().total_epsilon(), warnings);
  WarnOfPolicy(policy, FactsOf(dataset), warnings);
}

// Starts to store the columns that are likely to stay as they are. Rows are sorted by their ids,
// and a column of true and false is packed.
absl::Status StoreEarly(const Sheet& so_far, size_t& ids_in_order, Draft& draft) {
  const TextColumn& ids = so_far.ids;
  while (ids_in_order < ids.size() &&
         (ids_in_order == 0 || IdBefore(ids[ids_in_order - 1], ids[ids_in_order])))
    ++ids_in_order;
  if (ids_in_order < ids.size()) return absl::OkStatus();
  for (int64_t i = 0; i < std::ssize(so_far.columns); ++i) {
    if (so_far.schema.type(i) != ColumnType::kBoolean)
      RETURN_IF_ERROR(draft.AddStart(i, so_far.columns[i]));
  }
  return absl::OkStatus();
}

// What can be refused without seeing the file, so that a long upload is not wasted.
absl::Status CheckNewDataset(const Context& context, const v1::NewDataset& request) {
  RETURN_IF_ERROR(CheckName("a dataset", request.name()));
  ASSIGN_OR_RETURN(const Policy policy, ReadPolicy(request.policy()));
  RETURN_IF_ERROR(CheckPolicy(policy));
  RETURN_IF_ERROR(CheckDeclarable(policy));
  RETURN_IF_ERROR(CheckTotal(policy, CapOf(request)));
  return context.store.Read(
      [&](Transaction& transaction) { return RequireFreeName(transaction, request.name()); });
}

}  // namespace

absl::StatusOr<v1::AddDatasetResponse> AddDataset(const Context& context, const Caller& owner,
                                                  const v1::AddDatasetRequest& first,
                                                  Pieces bytes) {
  const v1::NewDataset& request = first.dataset();
  RETURN_IF_ERROR(CheckNewDataset(context, request));
  ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(first.file(), kMaxDatasetBytes));
  options.expected_bytes = first.file().size();
  options.hold = owner.hold;
  Publications published = request.publish();
  KeepTextsToPublish(published, options);
  DatasetRecord dataset;
  dataset.description.set_name(request.name());
  std::optional<Draft> draft(std::in_place, context.store, dataset);
  size_t ids_in_order = 0;
  if (!request.narrow() && options.widths.empty())
    options.meanwhile = [&](const Sheet& so_far) {
      return StoreEarly(so_far, ids_in_order, *draft);
    };
  ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(std::move(bytes), options));
  Warnings warnings = std::move(sheet.warnings);
  RETURN_IF_ERROR(FindCommonValues(sheet, context.random, published, warnings));
  sheet.cells.clear();  // So that what is published does not change what is checked.
  ASSIGN_OR_RETURN(Table table, CheckedTable(request, std::move(sheet)));
  RETURN_IF_ERROR(NarrowColumns(options.widths, request.narrow(), table));
  ASSIGN_OR_RETURN(dataset, Describe(context, request, table));
  RETURN_IF_ERROR(Publish(published, dataset.description));
  Advise(dataset.description, table.schema, warnings);

  if (!draft->IsStartOf(table)) draft.emplace(context.store, dataset);
  draft->Describe(dataset);
  RETURN_IF_ERROR(draft->AddTable(table));
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    RETURN_IF_ERROR(RequireFreeName(transaction, request.name()));
    ASSIGN_OR_RETURN(dataset.id, draft->Publish(transaction));
    v1::LedgerEntry entry = NewEntry(context, v1::EVENT_DATASET_ADDED, request.name(), "");
    *entry.mutable_policy() = dataset.description.policy();
    return AppendToLedger(transaction, entry);
  }));
  context.tables.Put(dataset.id, SecretTable(std::move(table)));

  v1::AddDatasetResponse response;
  *response.mutable_dataset() = std::move(dataset.description);
  response.mutable_dataset()->set_dataset_id(dataset.id);
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

absl::StatusOr<v1::DeleteDatasetResponse> DeleteDataset(const Context& context,
                                                        const v1::DeleteDatasetRequest& request) {
  ASSIGN_OR_RETURN(const Warnings warnings,
                   EraseRows(context, v1::EVENT_DATASET_DELETED, request.dataset(),
                             [&](Transaction& transaction) -> absl::StatusOr<int64_t> {
                               ASSIGN_OR_RETURN(const DatasetRecord dataset,
                                                RequireDataset(transaction, request.dataset()));
                               return dataset.id;
                             }));
  v1::DeleteDatasetResponse response;
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

}  // namespace holdout
