#include <unistd.h>

#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/describe.h"
#include "client/cli/file_flags.h"
#include "client/cli/policy_flags.h"
#include "client/cli/publish_flags.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/status.h"
#include "server/wire/csv.h"

namespace holdout::cli {
namespace {

constexpr int kColumnsShownOnAdding = 40;

std::string Describe(const v1::Dataset& dataset, int most_columns) {
  Rows rows = {{"COLUMN", "TYPE", "WIDTH"}};
  for (int i = 0; i < std::min(dataset.columns_size(), most_columns); ++i) {
    const v1::Column& column = dataset.columns(i);
    rows.push_back({column.name(),
                    ChoiceName(*v1::ColumnType_descriptor(), column.type()) +
                        (column.name() == dataset.id_column() ? " (public ids)" : "") +
                        (column.may_be_missing() ? " (may be missing)" : ""),
                    ChoiceName(*v1::ColumnWidth_descriptor(),
                               std::max(column.width(), v1::COLUMN_WIDTH_FLOAT64))});
  }
  std::string text = absl::StrFormat("Dataset %s has %s and %s.\n\n%s", dataset.name(),
                                     Count(dataset.rows(), "row"),
                                     Count(dataset.columns_size(), "column"), Tabulate(rows));
  if (dataset.columns_size() > most_columns) text += "`holdout dataset show` lists the rest.\n";
  text += DescribePublished(dataset);
  absl::StrAppendFormat(&text, "\nA grant has %sThe sampling error is at most %.3g of the range.\n",
                        DescribePolicy(dataset.policy()), dataset.sampling_error());
  if (dataset.has_total()) {
    const v1::DatasetTotal& total = dataset.total();
    absl::StrAppendFormat(
        &text, "By the tight accountant, all grants together reserve epsilon %.4g, %s.\n",
        total.epsilon_reserved(),
        total.has_total_epsilon() ? absl::StrCat("of a cap of ", total.total_epsilon())
                                  : "with no cap (see --total-epsilon)");
  }
  return text;
}

absl::Status AddDataset(const Invocation& call) {
  v1::NewDataset dataset;
  dataset.set_name(call.Text("NAME"));
  RETURN_IF_ERROR(call.Fill(dataset, {"publish"}));
  RETURN_IF_ERROR(ReadPublications(call, *dataset.mutable_publish()));
  ASSIGN_OR_RETURN(*dataset.mutable_policy(), ReadPolicy(call));
  const absl::StatusOr<File> file = OpenFile(call, call.Text("FILE"));
  if (!file.ok()) return file.status();

  ASSIGN_OR_RETURN(const v1::AddDatasetResponse added, call.owner().AddDataset(dataset, *file));
  call.Print(added.dataset(),
             absl::StrCat(Describe(added.dataset(), kColumnsShownOnAdding),
                          "\nNext: holdout analyst add NAME --dataset ", dataset.name(), "\n"),
             &added.warnings());
  return absl::OkStatus();
}

absl::Status UpdateDataset(const Invocation& call) {
  v1::UpdateDatasetRequest request;
  request.set_dataset(call.Text("NAME"));
  request.set_validate_only(true);
  RETURN_IF_ERROR(ReadPublications(call, *request.mutable_publish()));
  ASSIGN_OR_RETURN(const File file, call.Has("--file") ? OpenFile(call, call.Text("--file"))
                                                       : File::FromBytes("", ""));
  ASSIGN_OR_RETURN(const v1::UpdateDatasetResponse preview,
                   call.owner().UpdateDataset(request, file));
  if (!call.Has("--yes") && isatty(STDIN_FILENO) != 0)
    std::cerr << DescribePublished(preview.dataset());
  RETURN_IF_ERROR(call.Confirm("What is published cannot be taken back. Go on?"));
  // Exactly what was shown is published.
  request.set_validate_only(false);
  request.clear_publish();
  for (const v1::Column& column : preview.dataset().columns()) {
    if (!column.has_range() && column.values().empty()) continue;
    v1::Publication& each = *request.add_publish();
    each.set_column(column.name());
    *each.mutable_values() = column.values();
    if (column.has_range()) *each.mutable_range() = column.range();
  }
  ASSIGN_OR_RETURN(const v1::UpdateDatasetResponse updated, call.owner().UpdateDataset(request));
  call.Print(updated.dataset(),
             "Updated " + request.dataset() + ".\n" + DescribePublished(updated.dataset()),
             &preview.warnings());
  return absl::OkStatus();
}

absl::Status ListDatasets(const Invocation& call) {
  return call.ShowAll(
      call.client().ListDatasets(), &v1::ListDatasetsResponse::mutable_datasets,
      [](const std::vector<v1::Dataset>& datasets) {
        Rows rows = {
            {"DATASET", "ROWS", "COLUMNS", "ANSWERS", "SIGMA", "EPSILON", "HALF-WIDTH", "ADDED"}};
        for (const v1::Dataset& dataset : datasets) {
          const v1::Policy& policy = dataset.policy();
          rows.push_back({dataset.name(), absl::StrCat(dataset.rows()),
                          absl::StrCat(dataset.columns_size()), absl::StrCat(policy.max_answers()),
                          FigureCell(policy.has_sigma(), policy.sigma()),
                          FigureCell(policy.has_epsilon(), policy.epsilon()),
                          FigureCell(policy.has_half_width(), policy.half_width()),
                          TimeCell(dataset.create_time())});
        }
        return Tabulate(rows);
      });
}

absl::Status ShowDataset(const Invocation& call) {
  return call.Show(call.client().GetDataset(call.Text("NAME")), [](const v1::Dataset& dataset) {
    return Describe(dataset, dataset.columns_size());
  });
}

// Ids are printed exactly, as they must join when they come back.
absl::Status Ids(const Invocation& call) {
  ASSIGN_OR_RETURN(const v1::Dataset dataset, call.client().GetDataset(call.Text("NAME")));
  return call.ShowAll(call.client().ListIds(dataset.name()), &v1::ListIdsResponse::mutable_ids,
                      [&](const std::vector<std::string>& ids) {
                        std::string text = CsvCell(dataset.id_column()) + "\n";
                        for (const std::string& id : ids) absl::StrAppend(&text, CsvCell(id), "\n");
                        return text;
                      });
}

absl::Status DeleteDataset(const Invocation& call) {
  const std::string name = call.Text("NAME");
  RETURN_IF_ERROR(call.Confirm("Erase the rows of " + name + " for good?"));
  return call.ShowDeleted(call.owner().DeleteDataset(name));
}

}  // namespace

Command DatasetCommands() {
  const Parameter name = Argument("NAME", "The dataset");
  const Parameters adding = {
      name,
      Argument("FILE", "A CSV file, plain or compressed, or - for standard input"),
      {"--may-be-missing", "COLUMN",
       "A column of numbers or booleans that may have missing cells, or '*' for all",
       Parameter::kAny},
      {"--narrow", "",
       "Store each column in the narrowest width that fits. Analysts see the widths, and one row "
       "can decide them"}};
  return {
      .name = "dataset",
      .about = "Add, inspect and delete datasets",
      .commands = {
          {"add", "Store a file as a dataset, with the default policy of its grants (owner)",
           "holdout dataset add adult adult.csv --id id --answers 200 --publish sex --publish "
           "age=17:90",
           adding + PublishFlags() + RowFlags() + PolicyFlags() + PoolFlags() +
               FileFlags("Publish this column as row ids, so that analysts can use --with"),
           AddDataset},
          {"update", "Publish more values and ranges (owner)",
           "holdout dataset update adult --publish education --file adult.csv",
           Parameters{name,
                      {"--file", "FILE", "The dataset's file, in which to find a text's values"},
                      YesFlag()} +
               PublishFlags() + FileFlags("The column of ids, as it was added"),
           UpdateDataset},
          {"list", "List the datasets that you may use", "holdout dataset list", {}, ListDatasets},
          {"show",
           "Show a dataset's columns and policy",
           "holdout dataset show adult",
           {name},
           ShowDataset},
          {"ids",
           "Print a dataset's ids as CSV",
           "holdout dataset ids adult > ids.csv",
           {name},
           Ids},
          MockCommand(),
          {"delete",
           "Erase a dataset's rows (owner)",
           "holdout dataset delete adult",
           {name, YesFlag()},
           DeleteDataset},
      }};
}

}  // namespace holdout::cli
