#include "client/cli/describe_benchmark.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/describe.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/wording.h"

namespace holdout::cli {
namespace {

std::string FourDigits(bool present, double number) {
  return present ? Digits(number, 4, /*padded=*/true) : "";
}

std::string MetricCell(const v1::Score& score) {
  return score.has_cap() ? absl::StrFormat("%s, capped at %.3g", score.metric(), score.cap())
                         : score.metric();
}

template <typename Bounded>
std::string CertifiedCell(const Bounded& score) {
  return score.has_lower() ? IntervalCell(score.lower(), score.upper()) : "none";
}

Rows ScoreRows(const Repeated<v1::Score>& scores, const std::string& heading) {
  Rows rows = {{"METRIC", "SEGMENT", heading, "CERTIFIED", "SURPRISE", "ORDINARY (NOT IF ADAPTIVE)",
                "UNCAPPED", "OPEN ROWS"}};
  const bool any_interval = std::any_of(scores.begin(), scores.end(),
                                        [](const v1::Score& each) { return each.has_lower(); });
  for (const v1::Score& score : scores) {
    const bool moved = score.has_uncapped() &&
                       FourDigits(true, score.uncapped()) != FourDigits(true, score.open_score());
    rows.push_back({MetricCell(score), Shortened(score.segment(), 40),
                    score.has_value() ? FourDigits(true, score.value()) : "undefined",
                    any_interval ? CertifiedCell(score) : "",
                    score.surprise() ? "yes, from " + FourDigits(true, score.open_score()) : "",
                    score.has_ordinary_lower()
                        ? IntervalCell(score.ordinary_lower(), score.ordinary_upper())
                        : "",
                    FourDigits(moved, score.uncapped()), absl::StrCat(score.open_rows())});
  }
  return WithoutEmptyColumns(std::move(rows));
}

std::string DescribeTarget(const v1::Benchmark& benchmark) {
  const v1::BenchmarkRules& rules = benchmark.rules();
  const std::string target = absl::StrCat("The target is `", rules.target_column(), "`, ");
  switch (benchmark.target_kind()) {
    case v1::TARGET_KIND_CLASSES:
      return absl::StrCat(target, "with the classes ",
                          Shortened(absl::StrJoin(rules.labels(), ", "), 300),
                          rules.labels_size() == 2 ? ", of which the second is positive." : ".");
    case v1::TARGET_KIND_NUMBERS:
      return target + "a number.";
    case v1::TARGET_KIND_ANSWERS:
      return target + "a free answer.";
    default:
      return absl::StrCat("It has no target, and takes a score in ", RangeCell(rules.range()),
                          " for each item, with --scores.");
  }
}

// Nothing in a user's text can then be markup, a link or a mention.
std::string MarkdownText(const std::string& text) {
  std::string escaped;
  for (const char byte : Printable(text)) {
    if (absl::StrContains(R"(\`*_[]<>|&~$#@!:)", byte)) escaped += '\\';
    escaped += byte;
    if (byte == '@' || byte == '#') escaped += "&#8203;";
  }
  return escaped;
}

}  // namespace

std::string DescribeForecasts(const Repeated<v1::WidthForecast>& forecasts) {
  Rows rows = {
      {"HALF-WIDTH OF", "FIRST SCORE", "100TH SCORE", "FINAL", "ORDINARY", "LEAST GAIN SHOWN"}};
  for (const v1::WidthForecast& each : forecasts) {
    const auto cell = [](bool present, double width) {
      return present ? absl::StrFormat("%.2g", width) : "none";
    };
    rows.push_back({each.metric(), cell(each.has_first(), each.first()),
                    cell(each.has_hundredth(), each.hundredth()),
                    cell(each.has_final(), each.final()), cell(true, each.ordinary()),
                    cell(each.has_least_gain(), each.least_gain())});
  }
  return Tabulate(rows) +
         Wrap(
             "These are for made-up models of fair quality. The last is the gain over a "
             "similar model that a verdict would show four times in five.");
}

std::string DescribeSpending(const v1::BenchmarkGrant& grant) {
  return absl::StrFormat("%s had %s and %s, for a debt of %.2f%s.\n",
                         grant.analyst().empty() ? "The owner has" : grant.analyst() + " has",
                         Count(grant.looks(), "look"), Count(grant.surprises(), "surprise"),
                         grant.debt(),
                         grant.has_max_debt() ? absl::StrFormat(" of %g", grant.max_debt()) : "");
}

std::string DescribeBenchmark(const v1::Benchmark& benchmark) {
  const v1::BenchmarkRules& rules = benchmark.rules();
  std::string text = absl::StrFormat(
      "The benchmark %s%s has %d open and %d sealed rows", benchmark.name(),
      benchmark.edition() > 1 ? absl::StrCat(", in edition ", benchmark.edition(), ",") : "",
      benchmark.open_rows(), benchmark.sealed_rows());
  if (benchmark.largest_cluster() > 0) {
    absl::StrAppendFormat(&text, ", in %d and %d clusters by `%s`", benchmark.open_clusters(),
                          benchmark.sealed_clusters(), rules.cluster_column());
  }
  absl::StrAppend(&text, ", with ids in `", benchmark.id_column(), "`. ",
                  DescribeTarget(benchmark));
  if (!rules.weight_column().empty())
    absl::StrAppend(&text, " Rows are weighted by `", rules.weight_column(), "`.");
  std::vector<std::string> columns;
  for (const v1::SegmentColumn& column : benchmark.columns()) columns.push_back(column.name());
  if (!columns.empty())
    absl::StrAppend(&text, " --by takes ", Shortened(absl::StrJoin(columns, ", "), 300), ".");
  text = absl::StrCat(Wrap(text), "\n", DescribeForecasts(benchmark.forecasts()), "\n",
                      Wrap(benchmark.note()));

  const v1::Purse& purse = benchmark.purse();
  if (benchmark.has_features())
    text += Wrap("`holdout runs limits " + benchmark.name() + "` says what a package may use.");
  if (benchmark.grants_size() == 1 && !benchmark.grants(0).analyst().empty() &&
      (benchmark.has_features() || benchmark.grants(0).role() == v1::ROLE_SUBMITTER))
    return text;  // The purse is withheld.
  absl::StrAppendFormat(&text, "\nThe sealed rows have certified %s, with %s.%s The board is %s.\n",
                        Count(purse.scores(), "score"), Count(purse.surprises(), "surprise"),
                        purse.closed() ? " The final has been run." : "",
                        rules.publish_board() ? "published" : "not published");
  if (benchmark.grants().empty()) return text;
  Rows rows = {{"ANALYST", "ROLE", "MODELS", "LOOKS", "SURPRISES", "DEBT", "LIMIT"}};
  for (const v1::BenchmarkGrant& grant : benchmark.grants()) {
    const bool owner = grant.analyst().empty();
    rows.push_back({owner ? "(owner)" : grant.analyst(),
                    owner ? "" : ChoiceName(*v1::Role_descriptor(), grant.role()),
                    absl::StrCat(grant.models()), absl::StrCat(grant.looks()),
                    absl::StrCat(grant.surprises()), absl::StrFormat("%.2f", grant.debt()),
                    FigureCell(grant.has_max_debt(), grant.max_debt())});
  }
  return text + Tabulate(rows);
}

std::string DescribeScores(const Repeated<v1::Score>& scores, const std::string& heading) {
  std::set<std::string> reasons;
  for (const v1::Score& score : scores) {
    if (!score.reason().empty()) reasons.insert(score.reason());
  }
  return Tabulate(ScoreRows(scores, heading)) +
         (reasons.empty()
              ? ""
              : Wrap(absl::StrCat("Where there is no certified interval, that is because ",
                                  absl::StrJoin(reasons, ", or "), ".")));
}

std::string DescribeEntries(const Repeated<v1::BoardEntry>& entries, const std::string& metric) {
  Rows ranking = {{"RANK", "MODEL", absl::AsciiStrToUpper(metric), "CERTIFIED", "COULD BE", "NOTE",
                   "SENT BY", "DATE"}};
  Rows others = {{"MODEL", "METRIC", "SEGMENT", "SCORE", "CERTIFIED", "NOTE"}};
  bool is_in_the_final = true;  // An empty line sets its models apart.
  for (const v1::BoardEntry& entry : entries) {
    std::vector<std::string> notes;
    if (entry.may_be_best() && entry.rank() > 1) notes.emplace_back("may be the best");
    if (entry.surprise()) notes.emplace_back("surprise");
    if (entry.has_uncapped() &&
        FourDigits(true, entry.uncapped()) != FourDigits(true, entry.value()))
      notes.push_back(FourDigits(true, entry.uncapped()) + " without the cap");
    if (entry.final()) notes.emplace_back("final");
    if (entry.details().missing_rows() > 0)
      notes.push_back("lacks " + Count(entry.details().missing_rows(), "row"));
    if (entry.details().hidden()) notes.emplace_back("hidden");
    const std::string& analyst = entry.details().analyst();
    if (!entry.final() && entries[0].final() && std::exchange(is_in_the_final, false))
      ranking.emplace_back(ranking[0].size());
    ranking.push_back(
        {entry.rank() > 0 ? absl::StrCat(entry.rank()) : "-", entry.model(),
         FourDigits(entry.has_value(), entry.value()), CertifiedCell(entry),
         entry.highest_rank() == entry.lowest_rank()
             ? ""
             : absl::StrCat(entry.highest_rank(), " to ", entry.lowest_rank()),
         absl::StrJoin(notes, ", "),
         absl::StrCat(
             analyst.empty() ? "(owner)" : analyst,
             entry.models_tried() > 0 ? absl::StrCat(", of ", entry.models_tried(), " tried") : ""),
         TimeCell(entry.details().time()).substr(0, 10)});
    for (const v1::Score& score : entry.scores()) {
      if (score.metric() == metric && score.has_cap())
        ranking[0][2] = "CAPPED " + absl::AsciiStrToUpper(metric);
      if (score.metric() == metric && score.segment().empty()) continue;
      if (score.segment().empty() && !entry.final()) continue;
      others.push_back({entry.model(), MetricCell(score), Shortened(score.segment(), 40),
                        FourDigits(score.has_value(), score.value()), CertifiedCell(score),
                        score.surprise() ? "surprise" : ""});
    }
  }
  if (entries.empty()) return "";
  return Tabulate(WithoutEmptyColumns(ranking)) +
         (others.size() > 1 ? "\n" + Tabulate(WithoutEmptyColumns(others)) : "");
}

std::string DescribeDifferences(const Repeated<v1::Difference>& differences) {
  Rows rows = {{"MODEL", "AGAINST", "METRIC", "DIFFERENCE", "CERTIFIED", "NOTE"}};
  for (const v1::Difference& each : differences) {
    rows.push_back({each.model(), each.baseline(), each.metric(), FourDigits(true, each.value()),
                    IntervalCell(each.lower(), each.upper()),
                    each.beats() ? "better" : (each.is_beaten() ? "worse" : "")});
  }
  return differences.empty() ? "" : "\n" + Tabulate(WithoutEmptyColumns(rows));
}

std::string ComparisonInMarkdown(const v1::CompareResponse& comparison) {
  std::string text = absl::StrCat("**", MarkdownText(comparison.summary()), "**\n\n");
  const Rows rows = ScoreRows(comparison.scores(), "DIFFERENCE");
  for (const std::vector<std::string>& row : rows) {
    const bool heading = &row == &rows.front();
    for (const std::string& cell : row)
      absl::StrAppend(
          &text, "| ",
          heading ? cell.substr(0, 1) + absl::AsciiStrToLower(cell.substr(1)) : MarkdownText(cell),
          " ");
    text += "|\n";
    for (size_t i = 0; heading && i < row.size(); ++i)
      text += i + 1 < row.size() ? "|---" : "|---|\n";
  }
  return absl::StrCat(text, "\n", MarkdownText(comparison.note()), "\n");
}

}  // namespace holdout::cli
