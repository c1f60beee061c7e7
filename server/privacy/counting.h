// Half-widths for mechanisms without noise. They hold by a union bound over the transcripts that an
// analyst can see, so they compose with nothing else that is learned from the same rows. As in
// certificate.h, all hold at once with probability at least 1 - beta, on the range 0 to 1.

#pragma once

#include <cstdint>

namespace holdout {

// Where a guess-and-check session stands before its next answer.
struct GuessHistory {
  int64_t asked = 0;
  int64_t corrected = 0;  // Of those.
  int64_t levels = 2;     // That a correction is rounded to.
};

// ln(2/beta_i), where beta_i is the share of beta that one transcript with this history gets
// (Rogers et al., 2020). The shares of all transcripts add up to at most beta.
double GuessSurprise(const GuessHistory& history, double beta);

// Whether every population mean p with rows kl(mean || p) < surprise lies in [low, high].
bool ChernoffIntervalWithin(int64_t rows, double mean, double surprise, double low, double high);

// 1/(2 sqrt(rows)): the largest standard error of a mean.
double SamplingError(int64_t rows);

// Hoeffding's half-width, which a mean passes with probability at most 2 e^-surprise.
double HoeffdingWidth(int64_t rows, double surprise);

// Of a correction made after this history.
double CorrectionWidth(int64_t rows, const GuessHistory& history, double beta);

// The part of the Ladder's half-width that is not its step: how far the sample mean of any of its
// `answers` queries can be from its population mean, when it releases one of `steps` + 1 values.
double LadderDeviation(int64_t rows, int64_t answers, int64_t steps, double beta);

// Of the released best loss around the best query's population loss, for a step of 1/steps (Blum
// and Hardt, 2015).
double LadderWidth(int64_t rows, int64_t answers, int64_t steps, double beta);

// Of `answers` means rounded to multiples of 1/steps, where each query is fixed by its place and by
// `remembered` earlier answers (Lemma 1 of Zrnic and Hardt, 2019).
double ProgressiveWidth(int64_t rows, double remembered, double answers, int64_t steps,
                        double beta);

// The steps, below 100,000, that make that least.
int64_t ProgressiveSteps(int64_t rows, double remembered, double answers, double beta);

}  // namespace holdout
