// A benchmark's replies in words, so that every client says the same.

#pragma once

#include <string>

#include "holdout/v1/benchmark_service.pb.h"
#include "server/benchmark/verdict.h"

namespace holdout {

using Scores = google::protobuf::RepeatedPtrField<v1::Score>;

std::string WhatIsPublished(const v1::Benchmark& benchmark);

// With what these scores need said: caps, surprises, and the meaning of an ordinary interval.
// `of_items` is whether some model was sent as per-item scores.
std::string WhatIsPromised(const v1::Benchmark& benchmark, const Scores& scores,
                           bool of_items = false);

// Each is the first sentence of a reply.
std::string SummaryOfScore(const std::string& model, const v1::Score& score);
// `beats` and `is_beaten` say what has been shown of the model before.
std::string SummaryOfComparison(const v1::CompareRequest& request, const v1::Score& score,
                                bool beats, bool is_beaten);
std::string SummaryOfVerdict(const v1::CompareRequest& request, const v1::CompareResponse& reply,
                             const PlannedVerdict& plan, double confidence);
std::string SummaryOfRanking(const v1::RankModelsResponse& reply, int64_t models,
                             double confidence);

// `may_be_best` counts the models of the whole board that cannot be told from the best.
std::string SummaryOfBoard(const std::string& first, const v1::Score& score, int64_t models,
                           int64_t may_be_best);
// Of a final's first difference, after a space. It is empty if there is none.
std::string SummaryOfDifference(const v1::RunFinalResponse& reply);

}  // namespace holdout
