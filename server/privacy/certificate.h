// How far answers with noise can be from their population values, however the queries are chosen.
// docs/guarantees.md has the proof.
//
// Each result is a half-width on the range 0 to 1, within which all of the answers lie at once with
// probability at least 1 - beta. One of 1 or more promises nothing. The counts are caps fixed in
// advance, over everything that the analyst may ever learn from the dataset.

#pragma once

#include <cstdint>

namespace holdout {

// How far a query's sample mean can be steered from its population mean, on average over any event
// of probability `beta`, by an analyst whose view is r-zCDP-close to one that a given row has no
// part in. It is 1 for r above 0.01.
double Leak(double r, double beta);

double GaussianWidth(int64_t rows, double sigma, double answers, double beta);

// Gaussian answers, each of which, together with its query, depends on `remembered` answers at
// most. It is the lesser of a union bound over them, and the width for any analyst.
double ConservativeWidth(int64_t rows, double sigma, double remembered, double answers,
                         double beta);

double LaplaceWidth(int64_t rows, double scale, double answers, double beta);

double ThresholdoutWidth(int64_t rows, double scale, double threshold, double corrections,
                         double answers, double beta);

}  // namespace holdout
