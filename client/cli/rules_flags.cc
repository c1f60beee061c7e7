#include "client/cli/rules_flags.h"

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "client/cli/file_flags.h"
#include "client/cli/policy_flags.h"
#include "client/cli/values.h"
#include "server/base/status.h"
#include "server/metric/metric.h"
#include "server/table/encoding.h"

namespace holdout::cli {
namespace {

// A date alone is the start of that day for --start, and its end for --deadline.
absl::StatusOr<int64_t> ReadTime(const std::string& flag, const std::string& text,
                                 const std::string& zone_name) {
  absl::TimeZone zone = absl::UTCTimeZone();
  if (!zone_name.empty() && !absl::LoadTimeZone(zone_name, &zone))
    return BadValue("--time-zone", "a name such as Europe/Berlin", zone_name);
  absl::Time time;
  if (absl::ParseTime("%Y-%m-%d", text, zone, &time, nullptr))
    return absl::ToUnixSeconds(
        absl::FromCivil(absl::ToCivilDay(time, zone) + (flag == "--start" ? 0 : 1), zone));
  for (const char* format : {"%Y-%m-%d%ET%H:%M:%E*S%Ez", "%Y-%m-%d%ET%H:%M%Ez",
                             "%Y-%m-%d%ET%H:%M:%S", "%Y-%m-%d%ET%H:%M", "%Y-%m-%d %H:%M"}) {
    if (absl::ParseTime(format, text, zone, &time, nullptr)) return absl::ToUnixSeconds(time);
  }
  return BadValue(flag, "a date or time such as 2030-01-31 or 2030-01-31T17:00+01:00", text);
}

absl::StatusOr<std::string> ReadDescription(const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path));
  ASSIGN_OR_RETURN(std::string bytes, file.Read(0, 1 << 20));
  absl::StatusOr<std::string> text = ToUtf8(std::move(bytes));
  if (text.ok() && !absl::StrContains(*text, '\0')) return text;
  return Invalid("%s is not text. A description is written in Markdown.", path);
}

// A rule that can change while the competition runs.
struct Changeable {
  Parameter flag;
  const char* field;
  bool takes_none = false;  // The word "none" removes it.
};

std::vector<Changeable> Changeables() {
  return {
      {{"--title", "TEXT", "The title on the competition's page"}, "title"},
      {{"--description", "FILE", "The task, in Markdown"}, "description"},
      {{"--join-code", "CODE", "Lets teams add themselves. 'none' stops that"}, "join_code", true},
      {{"--time-zone", "NAME",
        "For dates and the daily limit, such as Europe/Berlin. Default: UTC"},
       "time_zone"},
      {{"--start", "TIME",
        "When submissions open, such as 2030-01-01 or 2030-01-01T09:00. Default: at once"},
       "start_time",
       true},
      {{"--deadline", "TIME",
        "When submissions end. A date such as 2030-01-31 means the end of that day. Default: "
        "never"},
       "deadline",
       true},
      {{"--late", "", "Score submissions after the deadline too, but do not rank them"},
       "late_submissions"},
      {{"--submissions", "N", "The most submissions that a team may send. Default: 100"},
       "max_submissions"},
      {{"--daily", "N", "The most submissions that a team may send in a day. Default: no limit"},
       "max_daily_submissions",
       true},
      {{"--finals", "N", "Submissions that count in the final ranking. Default: 2"}, "max_finals"},
      {{"--teams", "N", "The most teams that can ever be added. Default: no limit"},
       "max_teams",
       true},
      {{"--file-quota", "BYTES", "How much of each team's submitted files is kept. Default: 1 GiB"},
       "file_quota"}};
}

// A time is in the zone that `rules` has, unless another is given.
absl::Status FillRules(const Invocation& call, v1::Rules& rules) {
  std::set<std::string> removed;
  for (const Changeable& each : Changeables()) {
    if (each.takes_none && call.Text(each.flag.name) == "none") removed.insert(each.field);
  }
  RETURN_IF_ERROR(call.Fill(rules, removed));
  if (call.Has("--description")) {
    ASSIGN_OR_RETURN(*rules.mutable_description(), ReadDescription(call.Text("--description")));
  }
  for (const std::string flag : {"--start", "--deadline"}) {
    if (!call.Has(flag) || call.Text(flag) == "none") continue;
    ASSIGN_OR_RETURN(const int64_t seconds, ReadTime(flag, call.Text(flag), rules.time_zone()));
    (flag == "--start" ? rules.mutable_start_time() : rules.mutable_deadline())
        ->set_seconds(seconds);
  }
  return absl::OkStatus();
}

Parameters ChangeableFlags() {
  Parameters flags;
  for (const Changeable& each : Changeables()) flags.push_back(each.flag);
  return flags;
}

}  // namespace

Parameters UpdateFlags() {
  return ChangeableFlags() +
         Parameters{{"--no-late", "", "Refuse submissions after the deadline again"},
                    {"--total-epsilon", "E",
                     "Under noise, the most privacy that all teams together may spend"},
                    {"--remove-data", "NAME", "A data file to take away", Parameter::kAny}};
}

absl::StatusOr<v1::UpdateCompetitionRequest> ReadUpdate(const Invocation& call,
                                                        const v1::Rules& present) {
  v1::UpdateCompetitionRequest request;
  request.mutable_rules()->set_time_zone(present.time_zone());
  RETURN_IF_ERROR(FillRules(call, *request.mutable_rules()));
  for (const Changeable& each : Changeables()) {
    if (call.Has(each.flag.name)) request.add_fields(each.field);
  }
  if (call.Has("--no-late")) request.add_fields("late_submissions");
  if (call.Has("--total-epsilon")) request.add_fields("total_epsilon");
  for (const std::string& name : call.Texts("--remove-data")) request.add_remove_files(name);
  return request;
}

Parameters RulesFlags() {
  return Parameters{
             {"--metric", "NAME", "", Parameter::kRequired,
              MetricChoices([](const Metric& each) { return each.input <= Input::kForAScorer; })},
             Choice("--guard", Choices(*v1::Guard_descriptor()),
                    "Default: gaussian, where there are rows enough for its noise"),
             {"--also", "NAME", "A further metric to show beside it", Parameter::kAny}} +
         ChangeableFlags() +
         Parameters{
             {"--teams-from", "COMPETITION",
              "An earlier phase, whose teams take part with the same tokens"},
             {"--hide-leaderboard", "",
              "Hide the leaderboard until the close, so that each team's scores can be certified"},
             {"--target", "COLUMN",
              "Each target, or '*' for all other columns. Default: found by name", Parameter::kAny},

             {"--group", "COLUMN",
              "Score each group of this column apart, and take the mean of those scores"},
             {"--usage", "COLUMN",
              "The column that marks each row as Public, Private or Ignored. Default: Usage"},
             {"--public-fraction", "F",
              "The share of rows that is Public, if there is no usage column. Default: 0.3"},
             {"--hide-labels", "", "For accuracy on free answers: publish no labels"},
             {"--k", "K", "For map and top-k-accuracy, as in map@5 and top-5-accuracy"},
             {"--beta", "B",
              "How much more recall counts than precision, in the F-beta metrics. Default: 1"},
             {"--prediction", "COLUMN", "For expression and scorer: each column of a submission",
              Parameter::kAny},
             {"--expression", "TEXT",
              "For expression: a row's score, from the solution's columns and `prediction`"},
             {"--lower-is-better", "", "For expression and scorer: rank the lowest score first"},
             {"--range", "LOW:HIGH",
              "The range of a row's score for expression or scorer, or that of the "
              "target for r2"},
             {"--clip", "P",
              "A guarded log loss keeps probabilities this far from 0 and 1. Default under "
              "gaussian: 0.01"},
             {"--error-cap", "E", "For guarded regression: the most that a row's error counts as"},
             {"--step", "S",
              "For ladder: the least gain that moves a score. Default: the gain's standard error "
              "where the metric is a mean of rows, and otherwise the sampling error, rounded up"}} +
         TestSetFlags() + NoiseFlags("tight") + PoolFlags();
}

absl::StatusOr<v1::Rules> ReadRules(const Invocation& call) {
  v1::Rules rules;
  ASSIGN_OR_RETURN(*rules.mutable_policy(), ReadPolicy(call));
  rules.mutable_policy()->clear_step();  // Here it is a rule, in the metric's units.
  RETURN_IF_ERROR(FillRules(call, rules));
  return rules;
}

}  // namespace holdout::cli
