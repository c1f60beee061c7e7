// Every interval takes the rows as independent, and their ids as telling nothing. These refuse a
// file that plainly is not so. Their messages depend on the rows, and go to the owner alone.

#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "server/table/reader.h"

namespace holdout {

// If a column repeats as the id of a person or a session does. Its cells count where the sheet has
// kept them, and otherwise its values. `remedy` starts the sentence that says what to do.
absl::Status RefuseRepeatedUnits(const Sheet& sheet, size_t column, absl::string_view remedy);

// If neighbouring ids mostly have the same target, or close ones. `targets` are in the order of the
// ids. A mere drift over time passes.
absl::Status RefuseTellingIds(const std::string& file, const std::string& column, Column targets);

// The same for any column of a dataset, which passes unless its rows were plainly sorted by it.
absl::Status RefuseSortedColumn(const std::string& file, const std::string& column,
                                const Column& values);

}  // namespace holdout
