#pragma once

#include "server/question/validate.h"

namespace holdout {

// Refuses a requirement that a slip in the analyst's file could meet: two models that agree
// on no row. If their labels only may be
// spelt differently, it adds to the query's warnings. Of the dataset it sees only the schema.
absl::Status CheckOwnColumns(const Expressions& expressions, ValidQuery& query,
                             const Schema& dataset);

}  // namespace holdout
