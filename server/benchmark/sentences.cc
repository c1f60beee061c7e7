#include "server/benchmark/sentences.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "server/base/wording.h"

namespace holdout {
namespace {

std::string MetricInWords(const v1::Score& score) {
  return absl::StrCat(score.has_cap() ? "capped " : "",
                      score.metric() == "score" ? "mean score" : score.metric(),
                      score.segment().empty() ? "" : " in " + Quoted(score.segment()));
}

std::string OnEdition(int64_t edition) {
  return edition > 1 ? absl::StrCat(" on edition ", edition) : "";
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
    return absl::StrCat(" on the open rows",
                        score.edition() > 1 ? absl::StrCat(" of edition ", score.edition()) : "",
                        ", and is not certified");
  return absl::StrCat(
      score.final() ? " on the sealed rows" : "", ", certified", OnEdition(score.edition()),
      " within ", IntervalInWords(score),
      score.surprise() ? ", although its open rows gave " + Digits(score.open_score()) : "",
      score.has_uncapped() && (score.uncapped() < score.lower() || score.uncapped() > score.upper())
          ? ". Without the cap it is " + Digits(score.uncapped())
          : "");
}

std::string NamesInWords(const Names& names) {
  Examples examples;
  for (const std::string& name : names) examples.Add([&] { return Quoted(name); });
  return examples.ToString();
}

std::string ClaimInWords(const v1::CompareRequest& request, const v1::CompareResponse& reply) {
  const double bar = request.better_by();
  std::vector<std::string> parts;
  if (request.has_better_by()) {
    const std::string relation =
        bar < 0 ? absl::StrFormat("is no more than %g behind %s", -bar, request.baseline())
                : (bar == 0 ? "is at least as good as " + request.baseline()
                            : absl::StrFormat("beats %s by at least %g", request.baseline(), bar));
    parts.push_back(relation + " in " + MetricInWords(reply.scores(0)));
  }
  std::vector<std::string> margins;
  for (const v1::NoWorse& each : request.no_worse()) {
    const v1::Score& score = *absl::c_find_if(
        reply.scores(), [&](const v1::Score& any) { return any.metric() == each.metric(); });
    margins.push_back(absl::StrFormat("%g behind %s in %s", each.margin(), request.baseline(),
                                      MetricInWords(score)));
  }
  if (!margins.empty()) {
    parts.push_back(absl::StrCat(
        "is no more than ", absl::StrJoin(margins, " or "),
        request.by().empty() ? ""
                             : ", on all rows and in every segment of " + Backquoted(request.by()) +
                                   " that the open rows have",
        reply.left_out().empty() ? "" : ", but " + NamesInWords(reply.left_out())));
  }
  return absl::StrCat(request.model(), " ", absl::StrJoin(parts, ", and "),
                      OnEdition(reply.scores(0).edition()));
}

// Where the cap turns the answer round, the plain metric has the last word.
std::string CapInWords(const std::string& model, const v1::Score& score) {
  const auto standing = [&](double difference) {
    const double by = score.higher_is_better() ? difference : -difference;
    return absl::StrFormat("%s by %.3g", by < 0 ? "behind" : "ahead", std::abs(by));
  };
  return absl::StrFormat(
      "On the open rows %s is %s in plain %s%s, although it is %s with each row's loss capped.",
      model, standing(score.uncapped()), score.metric(),
      score.segment().empty() ? "" : " in " + Quoted(score.segment()),
      standing(score.open_score()));
}

// It follows the claim, and starts with its own punctuation. It says nothing that the sealed rows
// know.
std::string WhyNotShown(const v1::CompareRequest& request, const v1::CompareResponse& reply,
                        const PlannedVerdict& plan) {
  using Outcome = PlannedVerdict::Outcome;
  const v1::Score& score = *plan.weakest_score;
  const double gain = reply.weakest().open_gain();
  const std::string too_small = reply.too_small().empty()
                                    ? ""
                                    : absl::StrCat(" There are too few rows to decide in ",
                                                   NamesInWords(reply.too_small()), ".");
  if (plan.outcome == Outcome::kByTheCap) return ". " + CapInWords(request.model(), score);
  if (plan.outcome == Outcome::kTooSmall) return "." + too_small;
  if (plan.outcome == Outcome::kHarmed) {
    return absl::StrFormat(
        ". On the open rows it is clearly worse in %s, by %.3g, although that segment is left out.",
        MetricInWords(score), -gain);
  }
  const std::string rows =
      reply.has_rows_needed()
          ? absl::StrFormat(", and about %d rows would show such a gain.", reply.rows_needed())
          : ", and if that is the true one, more rows would not help.";
  if (!request.no_worse().empty()) {
    return absl::StrFormat(
        ". The weakest condition on the open rows is %s, with a gain of %.3g against a bar of "
        "%g%s%s",
        MetricInWords(score), gain, reply.weakest().bar(), rows, too_small);
  }
  if (gain < 0 && !reply.has_rows_needed())
    return absl::StrFormat(". On the open rows it is behind, by %.3g.", -gain);
  return absl::StrFormat(
      ", which does not mean that it is worse. Its gain on the open rows is %.3g%s", gain, rows);
}

}  // namespace

std::string WhatIsPublished(const v1::Benchmark& benchmark) {
  const v1::TargetKind kind = benchmark.target_kind();
  if (benchmark.has_features())
    return "Submitters see the ids, the classes and a sample. They send packages, and get rounded "
           "scores on all rows.";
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
  // A package sees all rows at once, and so can let one of them affect its prediction for another.
  if (benchmark.largest_cluster() == 0 && benchmark.sealed_weight() == 0 &&
      !benchmark.has_features()) {
    absl::StrAppend(&note,
                    ". If the rows are a random sample, and nobody chose a model with sight of the "
                    "sealed rows' features, they are about new rows too",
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
        " Whoever computed per-item scores has seen the sealed items, so for such scores this "
        "holds only for "
        "models chosen by people who see nothing but this server's replies.";
  }
  if (absl::c_any_of(scores, [](const auto& each) { return each.has_ordinary_lower(); }))
    note +=
        " An ordinary interval is valid only if no earlier reply shaped the model or the question.";
  if (absl::c_any_of(scores, [](const auto& each) { return each.surprise(); })) {
    note +=
        " A surprise means that the sealed rows disagree with the open ones. Overfitting can cause "
        "that, and so can chance, above all in a small segment. Its interval holds either way.";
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
    return absl::StrFormat("%s scores %s on average%s.", subject, Digits(score.value()),
                           Certificate(score));
  return absl::StrFormat("%s scores %s in %s%s.", subject, Digits(score.value()),
                         MetricInWords(score), Certificate(score));
}

std::string SummaryOfVerdict(const v1::CompareRequest& request, const v1::CompareResponse& reply,
                             const PlannedVerdict& plan, double confidence) {
  const std::string claim = ClaimInWords(request, reply);
  return absl::StrCat(
      reply.shown()
          ? absl::StrFormat("Shown, with %.10g%% confidence: %s.", 100 * confidence, claim)
          : absl::StrCat("Not shown that ", claim, WhyNotShown(request, reply, plan)),
      request.by().empty() || !request.no_worse().empty()
          ? ""
          : " The verdict is about all rows together, and says nothing of any one segment. ");
}

std::string SummaryOfComparison(const v1::CompareRequest& request, const v1::Score& score,
                                bool beats, bool is_beaten) {
  if (!score.has_value())
    return absl::StrFormat("The difference in %s is undefined on the open rows.", score.metric());
  const double sign = score.higher_is_better() ? 1 : -1;
  if (score.has_uncapped() && (sign * score.open_score() >= 0) != (sign * score.uncapped() >= 0))
    return CapInWords(request.model(), score);
  const bool certified = score.guarantee() == v1::GUARANTEE_CERTIFIED;
  const Range gain = certified ? Exactly(sign) * Range{score.lower(), score.upper()} : kAnyNumber;
  const char* relation = score.value() == 0
                             ? "is level with"
                             : (sign * score.value() > 0 ? "is ahead of" : "is behind");
  if (certified) relation = "cannot be told apart from";
  if (beats || gain.low > 0) relation = "beats";
  if (is_beaten || gain.high < 0) relation = "is worse than";
  return absl::StrFormat("%s %s %s%s: the difference in %s is %.3g%s.", request.model(), relation,
                         request.baseline(),
                         (beats || is_beaten) && !certified ? ", as was shown before" : "",
                         MetricInWords(score), score.value(), Certificate(score));
}

std::string SummaryOfRanking(const v1::RankModelsResponse& reply, int64_t models,
                             double confidence) {
  return absl::StrFormat(
      "With %.10g%% confidence, %d of the %s of %s are in order by %s%s. This ranking added %d, "
      "for %s and a debt of %.2f.",
      100 * confidence, reply.ordered(), Count(reply.pairs(), "pair"), Count(models, "model"),
      reply.metric(), OnEdition(reply.edition()), reply.ordered() - reply.ordered_before(),
      Count(reply.looks(), "look"), reply.debt());
}

std::string SummaryOfBoard(const std::string& first, const v1::Score& score, int64_t models,
                           int64_t may_be_best) {
  if (!score.has_value()) return "No model has this score yet.";
  if (models == 1 || may_be_best == 0) return SummaryOfScore(first, score);
  return absl::StrFormat(
      "%s leads%s with %s in %s%s, and %s.", first, score.final() ? " the final" : "",
      Digits(score.value()), MetricInWords(score), OnEdition(score.edition()),
      may_be_best == 1 ? absl::StrCat("has been shown to beat every other ",
                                      score.final() ? "finalist" : "ranked model")
                       : absl::StrCat("nothing so far tells it apart from ",
                                      Count(may_be_best - 1, "other model")));
}

std::string SummaryOfDifference(const v1::RunFinalResponse& reply) {
  if (reply.differences().empty()) return "";
  const v1::Difference& first = reply.differences(0);
  v1::Score interval;
  interval.set_lower(first.lower());
  interval.set_upper(first.upper());
  return absl::StrFormat(
      " %s %s %s: the difference is %.3g, certified within %s.", first.model(),
      first.beats() ? "beats" : (first.is_beaten() ? "is worse than" : "cannot be told apart from"),
      first.baseline(), first.value(), IntervalInWords(interval));
}

}  // namespace holdout
