#include "server/testset/column_names.h"

#include <regex>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace holdout {

NameSays WhatNameSays(absl::string_view name, absl::string_view target) {
  static const std::regex between_words("([a-z])([A-Z])|[^a-zA-Z]+");
  static const std::regex probability(R"(\bprob(s|as?|ability|abilities)?\b)");
  static const std::regex prediction(
      R"(\b(preds?|predict(ed|ions?)?|y ?hat)\b|^(p|y score|logit|guess|forecast)$)");
  static const std::regex perhaps("label|class|answer|output|response|completion");
  static const std::regex about_one(
      R"(\b(err(or)?|resid(ual)?|std|sd|se|var(iance)?|lower|upper|interval|raw|time|correct)\b)");
  if (absl::EqualsIgnoreCase(name, target)) return NameSays::kTarget;
  const std::string words = absl::AsciiStrToLower(
      std::regex_replace(std::string(name.substr(0, 200)), between_words, "$1 $2"));
  if (std::regex_search(words, about_one)) return NameSays::kNothing;
  if (std::regex_search(words, probability)) return NameSays::kProbability;
  if (std::regex_search(words, prediction)) return NameSays::kPrediction;
  return std::regex_match(words, perhaps) ? NameSays::kPerhaps : NameSays::kNothing;
}

std::optional<size_t> ClassNamed(absl::string_view name, const Task& task, const Labels& labels,
                                 bool margins) {
  static const std::regex before(
      R"(^[ _.(]*(probabilities|probability|probas?|probs?|predictions?|predicted|pred|class|label|score|margin|logit|p)([ _.(]|(?=\d)))",
      std::regex::icase);
  static const std::regex after(R"([ _.](probability|proba|prob|score|logit)$)", std::regex::icase);
  static const std::regex of_margins("margin|logit", std::regex::icase);
  std::string rest(name.substr(0, 300));
  // As in `y_proba_1`. Without such a word, `y_1` is as likely the truth.
  if (const std::string own = task.prediction_columns[0] + "_";
      absl::StartsWithIgnoreCase(rest, own) && std::regex_search(rest.substr(own.size()), before))
    rest.erase(0, own.size());
  bool is_margin = false;
  std::smatch word;
  for (int words = 0; words < 5; ++words) {
    if (is_margin == margins) {
      if (const std::optional<double> place = labels.Value(rest))
        return static_cast<size_t>(*place);
      for (size_t place = 0; place < task.labels.size(); ++place) {
        if (absl::EqualsIgnoreCase(rest, task.labels[place])) return place;
      }
    }
    if (!std::regex_search(rest, word, before) && !std::regex_search(rest, word, after)) break;
    is_margin = is_margin || std::regex_match(word.str(1), of_margins);
    const bool bracketed = word.str().back() == '(' && rest.back() == ')';
    rest = word.prefix().str() + word.suffix().str();
    if (bracketed) rest.pop_back();
  }
  return std::nullopt;
}

}  // namespace holdout
