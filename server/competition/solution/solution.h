// Reading a solution file, and the facts about it that a competition publishes.

#pragma once

#include "holdout/v1/competition.pb.h"
#include "server/access/context.h"
#include "server/access/upload.h"
#include "server/table/table.h"

namespace holdout {

// Returns all rows, sorted by id, with the columns that the metric's Input names and then the
// usage. Fills in the competition's columns, labels and row counts, from its checked rules.
// If it draws the split, `fingerprint` gets what will recognize the rows again.
absl::StatusOr<Table> ReadSolution(const Context& context, Upload upload,
                                   v1::Competition& competition, std::string& fingerprint,
                                   Warnings& warnings);

// The same for a mended solution, which must suit the labels that are published.
absl::StatusOr<Table> ReadMendedSolution(Upload upload, v1::Competition& competition,
                                         Warnings& warnings);

}  // namespace holdout
