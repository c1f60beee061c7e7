// What answers cost, alone and together. Throughout, an answer is the mean over `rows` rows of a
// value in [0, 1], and neighbouring datasets differ in one replaced row.

#pragma once

#include <cstdint>

namespace holdout {

// The cost in zero-concentrated privacy (zCDP) of `answers` Gaussian answers. Costs add. It holds
// for the discrete Gaussian too (Canonne, Kamath and Steinke, 2020). Laplace answers of scale sigma
// cost the same, as an a-private step costs a^2/2.
double GaussianRho(int64_t rows, double sigma, int64_t answers);

// An epsilon for which rho-zCDP implies (epsilon, delta)-privacy: the least that the conversion of
// Canonne, Kamath and Steinke gives over all Renyi orders.
double ZcdpEpsilon(double rho, double delta);

// The most rho that ZcdpEpsilon keeps within `epsilon`, rounded up.
double ZcdpRho(double epsilon, double delta);

// An alpha for which `answers` Gaussian answers, released at once, are (alpha, beta)-private.
// Lemma 10 of Zrnic and Hardt (2019) holds only for continuous noise and alpha below 1, so this is
// the larger of that and the zCDP bound, which always holds.
double GaussianAlpha(int64_t rows, double sigma, double beta, int64_t answers = 1);

// Epsilon after `steps` adaptively chosen steps that are each `alpha`-private, at the price of
// `slack` more delta. Strong composition (Dwork, Rothblum and Vadhan, 2010), or the plain sum while
// that is smaller.
double StrongComposition(double alpha, int64_t steps, double slack);

}  // namespace holdout
