// Half-widths that other methods give for the same rows and answers, for comparison alone. No
// answer's interval comes from here.

#pragma once

#include <cstdint>

namespace holdout {

// Exact answers to queries that were all fixed in advance, by Hoeffding and a union bound.
double NonAdaptiveWidth(int64_t rows, int64_t answers, double beta);

// The same, with each query on its own share of the rows, which holds however they are chosen.
// It is infinite with fewer rows than answers.
double SplitWidth(int64_t rows, int64_t answers, double beta);

// Gaussian answers, by the transfer theorem of Jung et al. (ITCS 2020).
double JungWidth(int64_t rows, double sigma, int64_t answers, double beta);

// The noise of Theorems 2 to 4 of Zrnic and Hardt (2019), which keeps all answers within `accuracy`
// of their sample means.
double PaperSigma(double accuracy, int64_t answers, double beta);

// By their Lemmas 4 and 6, the epsilon of a state that depends on `depth` rounds of `dim` answers.
// Half of delta is shared among the rounds, and half pays for composing them.
double PaperStateEpsilon(int64_t rows, double sigma, int64_t depth, int64_t dim, double delta);

}  // namespace holdout
