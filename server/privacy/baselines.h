// Half-widths that other methods give for the same rows and answers, for comparison alone. No
// answer's interval comes from here.

#pragma once

#include <cstdint>

namespace holdout {

// 1/(2 sqrt(rows)): the largest standard error of a mean in the range 0 to 1.
double SamplingError(int64_t rows);

// Exact answers to queries that were all fixed in advance, by Hoeffding and a union bound.
double NonAdaptiveWidth(int64_t rows, int64_t answers, double beta);

// The same, with each query on its own share of the rows, which holds however they are chosen.
// It is infinite with fewer rows than answers.
double SplitWidth(int64_t rows, int64_t answers, double beta);

// Gaussian answers, by the transfer theorem of Jung et al. (ITCS 2020).
double JungWidth(int64_t rows, double sigma, int64_t answers, double beta);

}  // namespace holdout
