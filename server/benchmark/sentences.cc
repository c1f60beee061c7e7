#include "server/benchmark/sentences.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/base/wording.h"

namespace holdout {
namespace {

std::string MetricInWords(const v1::Score& score) {
  return absl::StrCat(score.has_cap() ? "capped " : "",
                      score.metric() == "score" ? "mean score" : score.metric(),
                      score.segment().empty() ? "" : " in " + Quoted(score.segment()));
}

// Rounded outwards, to two or three digits of its width.
std::string IntervalInWords(const v1::Score& score) {
  const double width = std::max(score.upper() - score.lower(), 1e-15);
  const int decimals = std::clamp(static_cast<int>(std::ceil(1.3 - std::log10(width))), 0, 17);
  const double unit = std::pow(10, decimals);
  return absl::StrFormat("%.*f to %.*f", decimals, std::floor(score.lower() * unit) / unit,
                         decimals, std::ceil(score.upper() * unit) / unit);
}

// What follows a score's value in a sentence.
std::string Certificate(const v1::Score& score) {
  if (score.guarantee() != v1::GUARANTEE_CERTIFIED)
    return " on the open rows, and is not certified";
  return absl::StrCat(
      score.final() ? " on the sealed rows" : "", ", certified within ", IntervalInWords(score),
      score.surprise() ? absl::StrFormat(", although its open rows gave %.4g", score.open_score())
                       : "",
      score.has_uncapped() && (score.uncapped() < score.lower() || score.uncapped() > score.upper())
          ? absl::StrFormat(". Without the cap it is %.4g", score.uncapped())
          : "");
}

std::string ClaimInWords(const v1::CompareRequest& request, const v1::Score& score) {
  const double bar = request.better_by();
  return absl::StrCat(
      request.model(),
      bar < 0 ? " is worse than " : (bar == 0 ? " is at least as good as " : " beats "),
      request.baseline(),
      bar == 0 ? "" : absl::StrFormat(" by at %s %g", bar < 0 ? "most" : "least", std::abs(bar)),
      " in ", MetricInWords(score));
}

}  // namespace

std::string WhatIsPublished(const v1::Benchmark& benchmark) {
  const v1::TargetKind kind = benchmark.target_kind();
  return absl::StrCat(
      "Analysts see the ids, which rows are open, and the ",
      kind == v1::TARGET_KIND_CLASSES ? "classes and " : "", "segments that the open rows have. ",
      "Open rows are scored exactly and without limit, so a determined analyst can recover their ",
      kind == v1::TARGET_KIND_NONE ? "scores" : "labels",
      ". No row is kept private, and there is no epsilon.",
      benchmark.continues().empty() ? ""
                                    : " These rows were in the benchmark " + benchmark.continues() +
                                          " before, so they keep its split and share its purse.");
}

std::string WhatIsPromised(const v1::Benchmark& benchmark, const Scores& scores, bool of_items) {
  const bool ranks =
      absl::c_any_of(scores, [](const auto& each) { return each.metric() == "auc"; }) ||
      (scores.empty() && absl::c_linear_search(benchmark.rules().metrics(), "auc"));
  std::string note = absl::StrFormat(
      "With %.10g%% confidence, every certified interval and every verdict \"shown\" on this "
      "benchmark is right, however many models are tried. They are about the sealed %s with their "
      "%s drawn afresh",
      100 * benchmark.rules().confidence(), benchmark.largest_cluster() > 0 ? "clusters" : "rows",
      benchmark.target_kind() == v1::TARGET_KIND_NONE ? "scores" : "targets");
  if (benchmark.sealed_weight() > 0) note += ", and their weights as they are";
  if (benchmark.largest_cluster() == 0 && benchmark.sealed_weight() == 0) {
    absl::StrAppend(&note,
                    ". If the rows are a random sample, and nobody chose a model with sight of "
                    "the sealed rows' features, they are about new rows too",
                    ranks ? ", except for AUC" : "");
  }
  note += ".";
  const bool clusters = benchmark.largest_cluster() > 0;
  if (const int64_t units = clusters ? benchmark.sealed_clusters() : benchmark.sealed_rows();
      units < 200) {
    absl::StrAppend(&note, " With only ", Count(units, clusters ? "sealed cluster" : "sealed row"),
                    ", this benchmark can show little.");
  }
  if (of_items || benchmark.target_kind() == v1::TARGET_KIND_NONE) {
    note +=
        " Whoever computed per-item scores has seen the sealed items, so this holds only for "
        "models chosen by people who see nothing but this server's replies.";
  }
  if (absl::c_any_of(scores, [](const auto& each) { return each.has_ordinary_lower(); }))
    note +=
        " An ordinary interval is valid only if no earlier reply shaped the model or the question.";
  if (absl::c_any_of(scores, [](const auto& each) { return each.surprise(); })) {
    note +=
        " A surprise means that the sealed rows disagree with the open ones. Overfitting can "
        "cause that, and so can chance, above all in a small segment. Its interval holds either "
        "way.";
  }
  std::map<std::string, double> caps;
  for (const v1::Score& score : scores) {
    if (score.has_cap()) caps[score.metric()] = score.cap();
  }
  for (const auto& cap : caps) {
    absl::StrAppendFormat(&note, " The capped %s counts a row's %s as at most %.4g.", cap.first,
                          cap.first == "log-loss" ? "loss" : "error", cap.second);
  }
  return note;
}

std::string SummaryOfScore(const std::string& model, const v1::Score& score) {
  const std::string subject = model.empty() ? "The model" : model;
  if (!score.has_value())
    return absl::StrFormat("%s has no %s: %s.", subject, MetricInWords(score), score.reason());
  if (score.metric() == "score" && score.segment().empty())
    return absl::StrFormat("%s scores %.4g on average%s.", subject, score.value(),
                           Certificate(score));
  return absl::StrFormat("%s scores %.4g in %s%s.", subject, score.value(), MetricInWords(score),
                         Certificate(score));
}

std::string SummaryOfComparison(const v1::CompareRequest& request, const v1::CompareResponse& reply,
                                double confidence) {
  const v1::Score& score = reply.scores(0);
  if (reply.shown()) {
    return absl::StrFormat("Shown, with %.10g%% confidence: %s.", 100 * confidence,
                           ClaimInWords(request, score));
  }
  const double gain = score.higher_is_better() ? score.open_score() : -score.open_score();
  // Where the cap turns the answer round, the plain metric has the last word.
  const double plain_gain = score.higher_is_better() ? score.uncapped() : -score.uncapped();
  if (score.has_uncapped() &&
      (gain >= request.better_by()) != (plain_gain >= request.better_by())) {
    const auto standing = [](double by) {
      return absl::StrFormat("%s by %.3g", by < 0 ? "behind" : "ahead", std::abs(by));
    };
    return absl::StrFormat(
        "%sOn the open rows %s is %s in plain %s, although it is %s with each row's loss capped.",
        reply.has_shown() ? "Not shown that " + ClaimInWords(request, score) + ". " : "",
        request.model(), standing(plain_gain), score.metric(), standing(gain));
  }
  if (reply.has_shown() && gain < 0 && !reply.has_rows_needed()) {
    return absl::StrFormat("Not shown that %s. On the open rows it is behind, by %.3g.",
                           ClaimInWords(request, score), -gain);
  }
  if (reply.has_shown()) {
    return absl::StrCat(
        "Not shown that ", ClaimInWords(request, score), ", which does not mean that it is worse. ",
        absl::StrFormat("Its gain on the open rows is %.3g", gain + 0.0),
        reply.has_rows_needed()
            ? absl::StrFormat(", and about %d rows would show such a gain.", reply.rows_needed())
            : ", and if that is the true one, more rows would not help.");
  }
  if (!score.has_value())
    return absl::StrFormat("The difference in %s is undefined on the open rows.", score.metric());
  const bool certified = score.guarantee() == v1::GUARANTEE_CERTIFIED;
  const bool apart = certified && (score.lower() > 0 || score.upper() < 0);
  const bool ahead = (score.value() > 0) == score.higher_is_better();
  const char* relation =
      apart
          ? (ahead ? "beats" : "is worse than")
          : (certified
                 ? "cannot be told apart from"
                 : (score.value() == 0 ? "is level with" : (ahead ? "is ahead of" : "is behind")));
  return absl::StrFormat("%s %s %s: the difference in %s is %.3g%s.", request.model(), relation,
                         request.baseline(), MetricInWords(score), score.value(),
                         Certificate(score));
}

std::string SummaryOfBoard(const v1::BoardEntry& first, const v1::Score& score, int64_t models,
                           int64_t may_be_best) {
  if (!score.has_value()) return "No model has this score yet.";
  if (models == 1 || may_be_best == 0) return SummaryOfScore(first.model(), score);
  return absl::StrFormat("%s leads with %.4g in %s, and %s.", first.model(), score.value(),
                         MetricInWords(score),
                         may_be_best == 1 ? "its interval is clear of every other certified one"
                                          : absl::StrCat("the intervals cannot tell it apart from ",
                                                         Count(may_be_best - 1, "other model")));
}

}  // namespace holdout
