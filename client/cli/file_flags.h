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

// What a benchmark and a competition both ask about their file. It includes those above.
Parameters TestSetFlags();

}  // namespace holdout::cli
