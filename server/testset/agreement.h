// Whether two columns say the same of the same rows.

#pragma once

#include <utility>
#include <vector>

namespace holdout {

struct Agreement {
  // Cohen's: 1 if every pair agrees, and about 0 for unrelated columns, however rare a class is.
  double kappa = 0;
  // Unrelated columns agree this well with a chance of about exp(-evidence) at most.
  double evidence = 0;
};

// Each pair has the two values of one row. They agree if they are equal or, where that fits better,
// under a renaming of the common values, as from "yes" to 1.
Agreement AgreementOf(const std::vector<std::pair<double, double>>& pairs);

}  // namespace holdout
