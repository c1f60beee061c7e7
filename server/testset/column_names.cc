#include "server/testset/column_names.h"

#include <regex>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace holdout {

NameSays WhatNameSays(absl::string_view name, absl::string_view target) {
  static const std::regex between_words("([a-z])([A-Z])|[^a-zA-Z]+");
  static const std::regex probability(R"(\bprob(s|as?|ability|abilities)?\b)");
  static const std::regex prediction(
      R"(\b(preds?|predict(ed|ions?)?|y ?hat)\b|^(p|y score|logit|guess|forecast)$)");
  static const std::regex perhaps("label|class|answer|output|response|completion");
  if (absl::EqualsIgnoreCase(name, target)) return NameSays::kTarget;
  const std::string words = absl::AsciiStrToLower(
      std::regex_replace(std::string(name.substr(0, 200)), between_words, "$1 $2"));
  if (std::regex_search(words, probability)) return NameSays::kProbability;
  if (std::regex_search(words, prediction)) return NameSays::kPrediction;
  return std::regex_match(words, perhaps) ? NameSays::kPerhaps : NameSays::kNothing;
}

std::optional<size_t> ClassNamed(absl::string_view name, const Task& task, const Labels& labels,
                                 bool margins) {
  static const std::vector<absl::string_view> of_margins = {"margin", "logit"};
  static const std::vector<absl::string_view> of_probabilities = {
      "",           "probability", "proba", "prob",  "prediction_score",
      "prediction", "pred",        "class", "score", "p"};
  for (const absl::string_view prefix : margins ? of_margins : of_probabilities) {
    if (!absl::StartsWithIgnoreCase(name, prefix)) continue;
    absl::string_view rest = name.substr(prefix.size());
    if (!prefix.empty() && !rest.empty() && !absl::ascii_isdigit(rest[0])) {
      if (!absl::StrContains("_ .(", rest[0])) continue;
      rest = rest[0] == '(' ? absl::StripSuffix(rest.substr(1), ")") : rest.substr(1);
    }
    if (const std::optional<double> place = labels.Value(rest)) return static_cast<size_t>(*place);
    for (size_t place = 0; place < task.labels.size(); ++place) {
      if (absl::EqualsIgnoreCase(rest, task.labels[place])) return place;
    }
  }
  return std::nullopt;
}

}  // namespace holdout
