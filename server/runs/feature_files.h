// Reading the owner's file of features, or of their sample, into the form that a package gets.

#pragma once

#include <string>

#include "server/runs/test_set.h"
#include "server/store/drafts.h"

namespace holdout {

// Checks the file, and keeps it in `draft`. A table becomes plain CSV in the order of the ids,
// since the file's own order may follow the labels. It returns a made-up sample for a table, and ""
// for an archive. It sets the form in `features`.
absl::StatusOr<std::string> ReadFeatures(const Context& context, const Caller& owner,
                                         const TestSet& set, const v1::SetFeaturesRequest& request,
                                         Pieces bytes, Draft& draft, v1::Features& features);
// What is to be stored. It refuses a sample that is taken from the secret rows.
absl::StatusOr<std::string> ReadSample(const Context& context, const Caller& owner,
                                       const TestSet& set, const v1::FileOptions& options,
                                       const Pieces& bytes);

// The first line of a stored table.
absl::StatusOr<std::string> HeaderOf(const Context& context, const TestSet& set, int64_t file);
absl::StatusOr<Ids> IdsOfTheSample(const Context& context, const TestSet& set,
                                   const std::string& id_column);

}  // namespace holdout
