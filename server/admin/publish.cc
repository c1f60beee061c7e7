#include "server/admin/publish.h"

#include <cmath>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/upload.h"
#include "server/base/problem.h"
#include "server/privacy/sampler.h"
#include "server/query/scan.h"
#include "server/store/datasets.h"
#include "server/table/text.h"
#include "server/testset/roles.h"
#include "server/wire/file_options.h"

namespace holdout {
namespace {

// A value is common if its rows, with some noise, come to the usual number. A sharp line would let
// one row decide what is published.
constexpr int64_t kUsualRows = 30;
constexpr int64_t kBlur = 2;
constexpr int64_t kFewestRows = 10;

constexpr size_t kMostPublishedValues = 1000;
constexpr size_t kMostPublishedBytes = 2'000'000;

// They are sorted, since the order in which they were found follows the rows.
absl::Status AddPublishedValues(const v1::Publication& asked, const Schema& schema,
                                v1::Column& column) {
  if (column.type() == v1::COLUMN_TYPE_TEXT && asked.values().empty()) {
    return Invalid(
        "The server keeps no text, so it needs the dataset's ⟦file⟧ to find the values of %s. Or "
        "name each with ⟦publish_value⟧.",
        Backquoted(column.name()));
  }
  std::set<std::string> values(column.values().begin(), column.values().end());
  for (const std::string& written : asked.values()) {
    const std::string value = NormalizeText(written);
    if (value.empty() || value.size() > 200 || schema.IsMissing(value))
      return Invalid(
          "%s cannot be published for %s: it is longer than 200 bytes, or is read as a missing "
          "cell.",
          Quoted(value), Backquoted(column.name()));
    values.insert(value);
  }
  if (values.size() > kMostPublishedValues)
    return Invalid("%s would have %d published values, and the limit is %d.",
                   Backquoted(column.name()), values.size(), kMostPublishedValues);
  column.mutable_values()->Assign(values.begin(), values.end());
  return absl::OkStatus();
}

}  // namespace

void KeepTextsToPublish(const Publications& asked, ReadOptions& options) {
  for (const v1::Publication& each : asked) {
    if (each.common_values()) options.only_cells.push_back(each.column());
  }
  options.keep_cells = !options.only_cells.empty();
}

absl::Status FindCommonValues(const Sheet& sheet, RandomSource& random, Publications& asked,
                              Warnings& warnings) {
  for (v1::Publication& each : asked) {
    ASSIGN_OR_RETURN(const size_t column, RequireColumn(sheet, "⟦publish⟧", each.column()));
    const Column& cells = sheet.columns[column];
    const std::string name = Backquoted(sheet.schema.names()[column]);
    if (each.has_range() && sheet.schema.type(column) == ColumnType::kNumber) {
      const int64_t outside = absl::c_count_if(cells, [&](double cell) {
        return cell < each.range().low() || cell > each.range().high();
      });
      if (outside > 0)
        warnings.push_back(absl::StrCat(name, " lies outside its published range on ",
                                        Count(outside, "row"),
                                        ", which a mean takes as the range's end."));
    }
    if (!each.common_values() || sheet.schema.type(column) != ColumnType::kText ||
        column == sheet.id_column)
      continue;
    struct Tally {
      size_t first_row;
      int64_t rows = 0;
    };
    absl::flat_hash_map<double, Tally> tallies;
    for (size_t row = 0; row < cells.size(); ++row) {
      if (!std::isnan(cells[row])) ++tallies.try_emplace(cells[row], Tally{row}).first->second.rows;
    }
    int64_t rare = 0;
    for (const auto& [value, tally] : tallies) {
      if (tally.rows >= kFewestRows && tally.rows + DiscreteLaplace(kBlur, random) >= kUsualRows) {
        each.add_values(std::string(sheet.cells[column][tally.first_row]));
      } else {
        ++rare;
      }
    }
    if (each.values().empty())
      return Invalid(
          "No value of %s is held by %d rows. Name those to publish with ⟦publish_value⟧.", name,
          kUsualRows);
    if (rare > 0)
      warnings.push_back(absl::StrCat(
          name, " has ", Count(rare, "value"),
          " that few rows hold. Such a value is published only if ⟦publish_value⟧ names it."));
  }
  return absl::OkStatus();
}

absl::Status Publish(const Publications& asked, v1::Dataset& dataset) {
  Schema schema({dataset.missing().begin(), dataset.missing().end()});
  for (const v1::Column& column : dataset.columns())
    schema.Add(column.name(), FromProto(column.type()).value());
  for (const v1::Publication& each : asked) {
    const std::optional<size_t> place = schema.Find(each.column());
    if (!place)
      return Invalid("There is no column %s to ⟦publish⟧.%s", Backquoted(each.column()),
                     DidYouMean(each.column(), schema.names()));
    v1::Column& column = *dataset.mutable_columns(static_cast<int>(*place));
    const std::string name = Backquoted(column.name());
    if (column.type() == v1::COLUMN_TYPE_NUMBER) {
      if (!each.has_range() || !each.values().empty())
        return Invalid(
            "%s holds numbers, so ⟦publish⟧ takes its range, as in %s=0:100. Choose it without "
            "looking at the rows.",
            name, Excerpt(column.name()));
      if (const absl::Status status = CheckRange({each.range().low(), each.range().high()});
          !status.ok())
        return Invalid("%s, %s", name, status.message());
      *column.mutable_range() = each.range();
    } else if (each.has_range() ||
               (column.type() == v1::COLUMN_TYPE_BOOLEAN && !each.values().empty())) {
      return Invalid("%s holds %s to ⟦publish⟧.", name,
                     column.type() == v1::COLUMN_TYPE_TEXT
                         ? "text, so it has values but no range"
                         : "booleans, so it has neither values nor a range");
    } else {
      RETURN_IF_ERROR(AddPublishedValues(each, schema, column));
    }
  }
  if (dataset.ByteSizeLong() <= kMostPublishedBytes || asked.empty()) return absl::OkStatus();
  return Invalid("That would publish more than the limit of %d bytes.", kMostPublishedBytes);
}

absl::StatusOr<v1::UpdateDatasetResponse> UpdateDataset(const Context& context, const Caller& owner,
                                                        const v1::UpdateDatasetRequest& request,
                                                        Pieces bytes) {
  const auto find = [&](Transaction& transaction) {
    return RequireDataset(transaction, request.dataset());
  };
  ASSIGN_OR_RETURN(const DatasetRecord before, context.store.Read(find));
  Publications asked = request.publish();
  if (asked.empty()) return WrongSetting("publish", "must name a column");
  Warnings warnings;
  if (!request.file().name().empty()) {
    ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(request.file(), kMaxDatasetBytes));
    KeepTextsToPublish(asked, options);
    options.hold = owner.hold;
    ASSIGN_OR_RETURN(const Sheet sheet, ReadSheet(std::move(bytes), options));
    if (std::ssize(sheet.lines) != before.description.rows())
      return Invalid("%s has %s, so it is not the file of %s, which has %d.", sheet.name,
                     Count(std::ssize(sheet.lines), "row"), request.dataset(),
                     before.description.rows());
    RETURN_IF_ERROR(FindCommonValues(sheet, context.random, asked, warnings));
  }
  v1::UpdateDatasetResponse response;
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(DatasetRecord dataset, find(transaction));
    if (dataset.id != before.id) return DatasetDeleted();
    RETURN_IF_ERROR(Publish(asked, dataset.description));
    (*response.mutable_dataset() = dataset.description).clear_total();
    if (request.validate_only()) return absl::OkStatus();
    RETURN_IF_ERROR(SaveDescription(transaction, dataset.id, dataset.description));
    const auto name = [](std::string* out, const v1::Publication& each) {
      out->append(each.column());
    };
    return RecordChange(context, transaction, request.dataset(), "",
                        absl::StrCat("Values or a range were published for ",
                                     absl::StrJoin(asked, ", ", name), "."));
  }));
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

}  // namespace holdout
