#include "client/cli/describe_competition.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/describe.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"
#include "server/base/wording.h"
#include "server/wire/tasks.h"

namespace holdout::cli {
namespace {

std::string DescribeGuard(const v1::Competition& competition) {
  std::string text = Wrap(competition.guard_note());
  if (competition.has_total()) {
    absl::StrAppendFormat(
        &text, "All teams together have spent epsilon %.4g, and may spend %.4g.\n",
        competition.total().epsilon_spent(), competition.total().epsilon_reserved());
  }
  if (competition.has_forecast()) {
    const v1::Forecast& forecast = competition.forecast();
    absl::StrAppendFormat(
        &text,
        "In the metric's units, the noise is about %.3g beside a sampling error of at most %.3g.\n"
        "%.0f%% of a boosting attack's gain survives it.\n",
        forecast.noise(), forecast.sampling_error(), 100 * forecast.boosting_share());
  }
  return text;
}

// A column's name, as in "CLIPPED SCORE".
std::string Heading(const std::string& bound, const std::string& name) {
  return bound.empty() ? name : absl::StrCat(absl::AsciiStrToUpper(bound), " ", name);
}

std::string DescribeScoring(const v1::Competition& competition) {
  const v1::Rules& rules = competition.rules();
  std::string text;
  if (competition.one_hot()) {
    text += "The solution has a column for each class, and exactly one of them is true.\n";
  } else if (rules.target_columns_size() > 1 && rules.expression().empty() && !HasAScorer(rules)) {
    absl::StrAppend(&text, "The score is the mean over ", rules.target_columns_size(),
                    " targets.\n");
  }
  if (!rules.weight_column().empty())
    absl::StrAppend(&text, "Rows are weighted by ", rules.weight_column(), ".\n");
  if (!rules.group_column().empty())
    absl::StrAppend(&text, "The score is the mean over the groups of ", rules.group_column(),
                    ".\n");
  if (rules.has_beta()) absl::StrAppend(&text, "Beta is ", rules.beta(), ".\n");
  for (const std::string& also : rules.also())
    absl::StrAppend(&text, "It also shows ", also, ".\n");
  if (competition.takes_probabilities())
    text += "Submit probabilities. A metric of labels takes the likeliest class.\n";
  return text;
}

// A deadline at midnight would read as a day too many.
std::string TimeInZone(const v1::Rules& rules, const google::protobuf::Timestamp& time,
                       bool is_a_deadline = false) {
  absl::TimeZone zone;
  if (!rules.time_zone().empty() && !absl::LoadTimeZone(rules.time_zone(), &zone))
    return TimeCell(time);
  const absl::Time moment = absl::FromUnixSeconds(time.seconds());
  if (is_a_deadline && moment == absl::FromCivil(absl::ToCivilDay(moment, zone), zone))
    return absl::FormatTime("the end of %Y-%m-%d %Z", moment - absl::Seconds(1), zone);
  return absl::FormatTime("%Y-%m-%d %H:%M %Z", moment, zone);
}

std::string DescribeArrangements(const v1::Competition& competition) {
  const v1::Rules& rules = competition.rules();
  std::string text;
  if (rules.has_start_time())
    absl::StrAppend(&text, "It starts at ", TimeInZone(rules, rules.start_time()), ".\n");
  if (rules.late_submissions()) text += "Late submissions are scored, but not ranked.\n";
  if (!rules.teams_from().empty())
    absl::StrAppend(&text, "The teams of ", rules.teams_from(), " take part with their tokens.\n");
  if (!rules.join_code().empty())
    absl::StrAppend(&text, "Teams join with the code ", rules.join_code(), ".\n");
  for (const v1::DataFile& file : competition.files())
    absl::StrAppend(&text, "Teams can download ", file.name(), " (", Count(file.size(), "byte"),
                    ").\n");
  return text;
}

std::string ScoreOrState(const v1::Submission& submission) {
  if (submission.state() == v1::SUBMISSION_STATE_PENDING) return "pending";
  if (submission.state() == v1::SUBMISSION_STATE_FAILED) return "failed";
  return submission.no_improvement() ? "no improvement"
                                     : ScoreCell(submission.score(), submission.noise());
}

}  // namespace

std::string DescribeCompetition(const v1::Competition& competition) {
  const v1::Rules& rules = competition.rules();
  std::string text = absl::StrFormat(
      "Competition %s%s has %d Public and %d Private rows%s.\nThe metric is %s%s, and %s is "
      "better.\nA submission has the columns %s, %s.\n",
      competition.name(), competition.closed() ? " is closed. It" : "", competition.public_rows(),
      competition.private_rows(), rules.has_public_fraction() ? ", split at random" : "",
      rules.metric(),
      rules.has_k() ? absl::StrCat("@", rules.k())
                    : (rules.expression().empty() ? "" : " " + rules.expression()),
      competition.higher_is_better() ? "higher" : "lower", competition.id_column(),
      absl::StrJoin(competition.prediction_columns(), ", "));
  if (!rules.title().empty()) text = absl::StrCat(rules.title(), "\n", text);
  text += DescribeScoring(competition);
  if (!rules.labels().empty()) {
    absl::StrAppend(&text, "The published labels are '", absl::StrJoin(rules.labels(), "', '"),
                    rules.labels_size() == 2 ? "' (positive).\n" : "'.\n");
  }
  if (rules.hide_labels()) text += "No labels are published, so any text is an answer.\n";
  if (rules.match() == v1::MATCH_TEXT) text += "A prediction matches only the very same text.\n";
  if (rules.has_clip())
    absl::StrAppend(&text, "Public scores clip probabilities at ", rules.clip(), ".\n");
  if (rules.has_error_cap())
    absl::StrAppend(&text, "Public scores cap a row's error at ", rules.error_cap(), ".\n");
  if (rules.has_range())
    absl::StrAppend(&text, "Public scores clamp to ", RangeCell(rules.range()), ".\n");
  absl::StrAppend(&text, "A team has ", Count(rules.max_submissions(), "submission"),
                  rules.has_max_daily_submissions()
                      ? absl::StrCat(", ", rules.max_daily_submissions(), " a day")
                      : "",
                  rules.has_deadline()
                      ? ", until " + TimeInZone(rules, rules.deadline(), /*is_a_deadline=*/true)
                      : "",
                  ".\nIt has ", Count(rules.max_finals(), "final submission"),
                  ", and the best of those counts.\n");
  if (rules.has_max_teams())
    absl::StrAppend(&text, "There is room for ", Count(rules.max_teams(), "team"), ".\n");
  if (rules.hide_leaderboard()) text += "Until the close, only the owner sees the leaderboard.\n";
  return text + DescribeArrangements(competition) + DescribeGuard(competition) +
         DescribeGuarantee(competition.guarantee(), competition.note());
}

std::string DescribeLeaderboard(const v1::Leaderboard& board) {
  const v1::Competition& competition = board.competition();
  if (competition.rules().hide_leaderboard() && !competition.closed() && board.entries().empty()) {
    return "The leaderboard is hidden until the close. `holdout submissions` lists your own "
           "scores.\n";
  }
  const bool noisy = competition.rules().policy().has_sigma() && !competition.closed();
  Rows rows = {
      {"RANK", "TEAM", competition.closed() ? "PRIVATE" : Heading(competition.bound(), "SCORE")}};
  const auto add = [&](const std::vector<std::string>& cells) {
    rows.back().insert(rows.back().end(), cells.begin(), cells.end());
  };
  for (const std::string& also : competition.rules().also())
    add({(competition.closed() ? "PRIVATE " : "") + absl::AsciiStrToUpper(also)});
  if (competition.closed())
    add({"COULD BE", Heading(competition.bound(), "PUBLIC"), "PUBLIC RANK"});
  if (noisy) add({"BEST", "NOISE", "COULD BE"});
  const bool certified = competition.guarantee() > v1::GUARANTEE_NONE && !competition.closed();
  if (certified) add({"INTERVAL OF THE BEST"});
  add({"SUBMISSIONS"});
  for (const v1::LeaderboardEntry& entry : board.entries()) {
    rows.push_back({entry.baseline() ? "baseline" : RankCell(entry.rank()), entry.team(),
                    ScoreCell(entry.score(), noisy ? entry.noise() : 0)});
    add(AlsoCells(entry.also(), competition.closed()));
    if (competition.closed()) {
      add({entry.tied_from() == entry.tied_to()
               ? ""
               : absl::StrCat(entry.tied_from(), " to ", entry.tied_to()),
           ScoreCell(entry.public_score()), RankCell(entry.public_rank())});
    }
    const bool alone = entry.highest_rank() == entry.lowest_rank();
    if (noisy) {
      add({ScoreCell(entry.best_score(), entry.noise()), absl::StrFormat("%.2g", entry.noise()),
           alone ? "" : absl::StrCat(entry.highest_rank(), " to ", entry.lowest_rank())});
    }
    if (certified) add({entry.has_lower() ? IntervalCell(entry.lower(), entry.upper()) : "none"});
    add({absl::StrCat(entry.submissions())});
  }
  const std::string table = absl::StrCat("By ", competition.rules().metric(), ", where ",
                                         competition.higher_is_better() ? "higher" : "lower",
                                         " is better:\n", Tabulate(rows));
  if (competition.closed())
    return table +
           "The competition is closed. Private scores are exact for the private rows.\n"
           "COULD BE spans the teams that a paired test on those rows cannot tell apart.\n";
  return table +
         (noisy ? "SCORE is the best, less the luck to be expected of that many submissions.\n"
                  "COULD BE spans the teams that the noise cannot tell apart.\n" +
                      Wrap(board.note())
                : "Close teams could swap places on other rows. `holdout competition show` has the "
                  "terms.\n");
}

std::string DescribeSubmissions(const std::vector<v1::Submission>& submissions) {
  const std::string score = Heading(submissions.empty() ? "" : submissions[0].bound(), "SCORE");
  Rows rows = {
      {"TEAM", "NUMBER", "TIME", score, "INTERVAL", "PRIVATE", "FINAL", "FILE", "DESCRIPTION"}};
  std::string notes;
  for (const v1::Submission& each : submissions) {
    const char* unchosen = each.late() ? "late" : (each.is_final() ? "by default" : "");
    rows.push_back({each.team(), absl::StrCat(each.number()), TimeCell(each.time()),
                    ScoreOrState(each),
                    each.has_lower() ? IntervalCell(each.lower(), each.upper()) : "none",
                    each.has_private_score() ? ScoreCell(each.private_score()) : "",
                    each.chosen() ? "chosen" : unchosen, each.file_name(), each.description()});
    const std::string name = absl::StrCat("Submission ", each.number(), " of ", each.team());
    if (each.stale())
      absl::StrAppend(&notes, name, " has the scores of an earlier solution, and is not ranked.\n");
    if (!each.error().empty())
      notes += Wrap(absl::StrCat(
          name, " failed: ", each.owner_error().empty() ? each.error() : each.owner_error()));
  }
  return Tabulate(rows) + notes;
}

std::string DescribeAllowance(const v1::Allowance& allowance) {
  return absl::StrCat(
      Count(allowance.submissions_left(), "submission"), " left",
      allowance.has_daily_left()
          ? absl::StrCat(", ", allowance.daily_left(), " of them before the daily limit resets at ",
                         TimeCell(allowance.daily_reset_time()))
          : "",
      ".\n");
}

std::vector<std::string> AlsoCells(const google::protobuf::RepeatedPtrField<v1::AlsoScore>& scores,
                                   bool of_private_rows) {
  std::vector<std::string> cells;
  for (const v1::AlsoScore& also : scores) {
    const std::string shown =
        ScoreCell(also.score()) + (also.bound().empty() ? "" : " (" + also.bound() + ")");
    cells.push_back(of_private_rows ? ScoreCell(also.private_score())
                                    : (also.has_score() ? shown : ""));
  }
  return cells;
}

std::string RankCell(int64_t rank) { return rank == 0 ? "" : absl::StrCat(rank); }

std::string ScoreCell(double score, double noise) {
  if (noise > 0) return absl::StrFormat("%.*f", DecimalsOf(noise), score);
  return Digits(score, 5, /*padded=*/true);
}

}  // namespace holdout::cli
