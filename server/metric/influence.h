// Each row's part in the error of a score, by the delta method.

#pragma once

#include <string>
#include <vector>

#include "server/metric/scorer.h"

namespace holdout {

// Adds `sign` times each row's part. Those parts add up to 0. `means` are the scorer's.
void AddInfluence(const Task& task, const Scorer& scorer, std::vector<double> means, double sign,
                  Column& influence);

// The parts of some rows of a solution, folded into a few hundred floats so that they can be kept.
// `slices` are those of SlicesOf for these rows.
std::string FoldedErrors(const Task& task, const Table& solution, const Table& predictions,
                         const RowOrder& rows, const std::vector<Scorer>& slices);

// The standard error of the difference between two scores on the same rows. It is exact on up to
// 512 rows, and on more is off by about 3%.
double PairedError(const std::string& first, const std::string& second);

}  // namespace holdout
