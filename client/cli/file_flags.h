#pragma once

#include <string>

#include "client/cli/invocation.h"
#include "client/cli/values.h"
#include "holdout/v1/competition.pb.h"

namespace holdout::cli {

// The flags that say how to read a file. What --id means depends on the command.
Parameters FileFlags(const std::string& id_help);

// The file at `path`, or standard input for "-", with those flags and a progress bar.
absl::StatusOr<File> OpenFile(const Invocation& call, const std::string& path);

// --with and the flags that go with it, and the file that they give, if any.
Parameters OwnFileFlags();
absl::StatusOr<std::optional<File>> OpenOwnFile(const Invocation& call);

// What an owner can vouch for in a test set or a dataset, where its file suggests otherwise.
Parameters RowFlags();

template <typename Settings>
void ReadRowFlags(const Invocation& call, Settings& settings) {
  settings.set_independent_rows(call.Has("--independent-rows"));
  settings.set_ordered_ids(call.Has("--ordered-ids"));
}

// What a benchmark and a competition both ask about their file. It includes those above.
Parameters TestSetFlags();

template <typename Rules>
absl::Status ReadTestSetFlags(const Invocation& call, Rules& rules) {
  ReadRowFlags(call, rules);
  rules.set_weight_column(call.Text("--weight"));
  for (const std::string& column : call.Texts("--ignore")) rules.add_ignored_columns(column);
  for (const std::string& label : call.Texts("--label")) rules.add_labels(label);
  if (!call.Has("--match")) return absl::OkStatus();
  const absl::StatusOr<int> match =
      ParseChoice("--match", *v1::Match_descriptor(), call.Text("--match"));
  rules.set_match(static_cast<v1::Match>(match.value_or(0)));
  return match.status();
}

}  // namespace holdout::cli
