#include "server/competition/rules.h"

#include <functional>
#include <set>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "server/access/timestamp.h"
#include "server/base/problem.h"
#include "server/base/status.h"
#include "server/mechanism/check.h"
#include "server/mechanism/resolve.h"
#include "server/store/competitions.h"
#include "server/table/text.h"
#include "server/wire/policies.h"

namespace holdout {
namespace {

struct Rule {
  const char* term;
  bool given;
  bool applies;
  bool valid = true;
  const char* expected = "";
};

constexpr const char* kACount = "from 1 to 100000";
bool IsCount(int64_t n) { return n >= 1 && n <= kMaxCount; }

absl::Status CheckEach(const std::vector<Rule>& rules) {
  for (const Rule& rule : rules) {
    if (!rule.given) continue;
    if (!rule.applies)
      return WrongSetting(rule.term, "does not apply to a competition with this metric and guard");
    if (!rule.valid) return WrongSetting(rule.term, absl::StrCat("must be ", rule.expected));
  }
  return absl::OkStatus();
}

// A name with a dot or a leading slash would be taken for a path.
std::optional<absl::TimeZone> FindZone(const std::string& name) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("/_+-", c);
  };
  absl::TimeZone zone;
  if (name.empty()) return absl::UTCTimeZone();
  if (name.size() > 64 || !absl::ascii_isupper(name[0]) || !absl::c_all_of(name, is_plain) ||
      !absl::LoadTimeZone(name, &zone))
    return std::nullopt;
  return zone;
}

// Leaves a metric's own name. The 5 of "map@5" goes to the rules' `k`.
absl::Status SettleMetric(const char* term, std::string& name, v1::Rules& rules) {
  const auto serves = [](const Metric& metric) { return metric.input <= Input::kForAScorer; };
  ASSIGN_OR_RETURN(name, RequireMetric(term, name, serves));
  if (const int k = KOf(name); k > 0) {
    if (rules.has_k() && rules.k() != k)
      return WrongSetting(term,
                          absl::StrCat("has another K than the ", rules.k(), " that is given"));
    rules.set_k(k);
  }
  name = std::string(FindMetric(name)->name);
  return absl::OkStatus();
}

// The further metrics must read the same file as the first.
absl::Status CheckMetrics(const v1::Rules& rules, const std::vector<Task>& tasks) {
  const Metric& first = *tasks[0].metric;
  std::set<const Metric*> seen;
  for (const Task& task : tasks) {
    if (!seen.insert(task.metric).second)
      return WrongSetting("also", "must name each metric once, and not the one that ranks");
    const Metric& metric = *task.metric;
    if (first.HasClasses() ? !metric.HasClasses() : metric.input != first.input)
      return WrongSetting("also",
                          absl::StrFormat("cannot be %s, which needs other predictions than %s",
                                          metric.name, first.name));
    const std::string why = GuardOf(rules).AddsNoise() ? WhyNoNoise(task) : "";
    if (why.empty()) continue;
    return WrongSetting(
        "guard",
        absl::StrFormat("must be ladder or exact here. Noise cannot guard this %s, because %s",
                        metric.name, why));
  }
  return absl::OkStatus();
}

std::vector<Rule> RulesToCheck(const v1::Rules& r, const std::vector<Task>& tasks) {
  const Metric& metric = *tasks[0].metric;
  const auto any = [&](auto test) {
    return absl::c_any_of(tasks, [&](const Task& task) { return std::invoke(test, *task.metric); });
  };
  const Input input = metric.input;
  const bool gaussian = GuardOf(r).AddsNoise();
  const bool guarded = GuardOf(r).bounds_rows;
  const bool classes = metric.HasClasses();
  const bool expression = input == Input::kAnything;
  const bool scorer = input == Input::kForAScorer;
  const std::set<std::string> predicted(r.prediction_columns().begin(),
                                        r.prediction_columns().end());
  const auto is_a_name = [](const std::string& name) {
    return !name.empty() && Excerpt(Trim(name), 200) == name;
  };
  const auto size = [](double x) { return x >= 1e-60 && x <= 1e60; };
  const char* a_size = "a number above 0";
  const v1::Policy& policy = r.policy();
  v1::Policy noise = policy;
  noise.clear_confidence();
  noise.clear_pooled();
  const bool some_gaussian = policy.mechanism() <= v1::MECHANISM_TRUNCATED_GAUSSIAN;
  return {

      {"weight_column", !r.weight_column().empty(), !scorer},
      {"group_column", !r.group_column().empty(), !scorer},
      {"beta", r.has_beta(), input == Input::kSet, r.beta() > 0 && r.beta() <= 1000,
       "above 0 and at most 1000"},
      {"prediction_columns", !predicted.empty(), expression || scorer,
       std::ssize(predicted) == r.prediction_columns_size() && absl::c_all_of(predicted, is_a_name),
       "different names"},
      {"public_fraction", r.has_public_fraction(), true,
       r.public_fraction() > 0 && r.public_fraction() <= 1, "above 0 and at most 1"},
      {"labels", !r.labels().empty(), classes && !r.hide_labels()},
      {"hide_labels", r.hide_labels(),
       metric.classes == Classes::kAnyOrFreeAnswers && tasks.size() == 1},
      {"match", r.match() != v1::MATCH_UNSPECIFIED,
       classes || input == Input::kList || input == Input::kSet ||
           (expression && r.match() == v1::MATCH_TEXT),
       v1::Match_IsValid(r.match()), "value or text"},
      {"k", r.has_k() || input == Input::kList, input == Input::kList, r.k() >= 1 && r.k() <= 25,
       "from 1 to 25 for this metric"},
      {"expression", !r.expression().empty() || expression, expression, !r.expression().empty(),
       "given for this metric"},
      {"lower_is_better", r.lower_is_better(), expression || scorer},
      {"clip", r.has_clip(),
       guarded && any([](const Metric& each) { return each.bound == Bound::kClip; }),
       r.clip() > 0 && r.clip() < 0.5, "above 0 and below 0.5"},
      {"error_cap", r.has_error_cap(), guarded && any(&Metric::TakesACap), size(r.error_cap()),
       a_size},
      {"range", r.has_range(), (guarded || scorer) && any(&Metric::TakesARange),
       size(r.range().high() - r.range().low()), "two numbers, the lower first"},
      {"step", r.has_step(), GuardOf(r).takes_step, size(r.step()), a_size},
      {"max_answers", policy.has_max_answers(), false},
      {"analyst_model", policy.has_analyst_model(), false},
      {"max_sessions", policy.has_max_sessions() && policy.max_sessions() != 1, false},

      {"pooled", policy.pooled(), gaussian, r.has_max_teams() || r.has_total_epsilon(),
       "given with ⟦max_teams⟧ or ⟦total_epsilon⟧, so that the pool's size is known in advance"},
      {"confidence", policy.has_confidence(), guarded},
      {"epsilon", policy.has_epsilon(), gaussian},
      {"delta", policy.has_delta(), gaussian},
      {"sigma", policy.has_sigma(), gaussian},
      {"accountant", policy.accountant() != v1::ACCOUNTANT_UNSPECIFIED, gaussian},
      {"mechanism", policy.mechanism() != v1::MECHANISM_UNSPECIFIED, gaussian},
      {"policy", noise.ByteSizeLong() > 0 && !policy.has_half_width(), gaussian},
      {"half_width", policy.has_half_width(), gaussian},
      {"mechanism", true, true, some_gaussian, "gaussian or truncated-gaussian here"},
      {"half_width", policy.has_half_width(), true,
       policy.pooled() ? r.has_max_teams() : r.hide_leaderboard(),
       "given with ⟦pooled⟧ and ⟦max_teams⟧, or with ⟦hide_leaderboard⟧"},
  };
}

}  // namespace

absl::Status CheckChangeableRules(v1::Rules& r) {
  for (const auto* time : {&r.deadline(), &r.start_time()}) {
    if (std::abs(time->seconds()) > google::protobuf::util::TimeUtil::kTimestampMaxSeconds ||
        time->seconds() < 0 || time->nanos() < 0 || time->nanos() > 999'999'999) {
      return Invalid("The %s is no time up to the year 9999. Is it in milliseconds?",
                     time == &r.deadline() ? "deadline" : "start");
    }
  }
  const bool has_code = !r.join_code().empty();
  r.set_join_code(NormalizeText(r.join_code()));
  const std::string& code = r.join_code();
  return CheckEach({
      {"max_submissions", true, true, IsCount(r.max_submissions()), kACount},
      {"max_daily_submissions", r.has_max_daily_submissions(), true,
       IsCount(r.max_daily_submissions()), kACount},
      {"max_finals", true, true, IsCount(r.max_finals()), kACount},
      {"max_teams", r.has_max_teams(), true, IsCount(r.max_teams()), kACount},
      {"total_epsilon", r.has_total_epsilon(), GuardOf(r).AddsNoise(),
       r.total_epsilon() > 0 && r.total_epsilon() <= kMaxEpsilon, "above 0 and at most 1e+06"},
      {"title", true, true, Excerpt(r.title(), 200) == r.title(),
       "one line of at most 200 characters"},
      {"description", true, true,
       r.description().size() <= 65'536 && !FirstInvalidUtf8(r.description()),
       "at most 65536 bytes of UTF-8"},
      {"join_code", has_code, true, code.size() >= 4 && Excerpt(code, 100) == code,
       "4 to 100 printable characters"},
      {"time_zone", true, true, FindZone(r.time_zone()).has_value(),
       "a name such as Europe/Berlin"},
      {"file_quota", true, true, r.file_quota() >= 0, "a number of bytes"},
      {"start_time", r.has_start_time() && r.has_deadline(), true,
       FromTimestamp(r.start_time()) < FromTimestamp(r.deadline()), "before the deadline"},
  });
}

absl::TimeZone ZoneOf(const v1::Rules& rules) {
  return FindZone(rules.time_zone()).value_or(absl::UTCTimeZone());
}

absl::Status RequireZone(const v1::Rules& rules) {
  if (FindZone(rules.time_zone())) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "The server cannot load the time zone %s, so it cannot count the daily limit. Nothing was "
      "charged. The owner must install that zone's data, or choose another ⟦time_zone⟧.",
      rules.time_zone()));
}

absl::Status RequireACapOnJoining(const v1::Rules& rules) {
  if (!GuardOf(rules).AddsNoise() || rules.join_code().empty() || rules.has_max_teams() ||
      rules.has_total_epsilon())
    return absl::OkStatus();
  return WrongSetting("join_code",
                      "lets anyone add teams, and under noise each team spends some of the rows' "
                      "privacy. Cap that with ⟦max_teams⟧ or ⟦total_epsilon⟧");
}

absl::StatusOr<v1::Rules> CheckRules(v1::Rules rules, absl::Time now) {
  if (!v1::Guard_IsValid(rules.guard())) return Invalid("The guard is unknown.");
  if (rules.guard() == v1::GUARD_UNSPECIFIED) rules.set_guard(v1::GUARD_GAUSSIAN);
  if (!rules.has_max_submissions()) rules.set_max_submissions(100);
  if (!rules.has_max_finals()) rules.set_max_finals(2);
  RETURN_IF_ERROR(SettleMetric("metric", *rules.mutable_metric(), rules));
  for (std::string& also : *rules.mutable_also())
    RETURN_IF_ERROR(SettleMetric("also", also, rules));
  v1::Competition competition;
  *competition.mutable_rules() = rules;
  const std::vector<Task> tasks = TasksOf(competition);

  RETURN_IF_ERROR(CheckMetrics(rules, tasks));
  RETURN_IF_ERROR(CheckChangeableRules(rules));
  RETURN_IF_ERROR(CheckEach(RulesToCheck(rules, tasks)));
  ASSIGN_OR_RETURN(const Policy policy, ReadPolicy(rules.policy()));
  RETURN_IF_ERROR(CheckPolicy(policy));
  if (rules.has_deadline() && FromTimestamp(rules.deadline()) <= now) {
    return Invalid("The deadline, %s, has passed.",
                   Moment(FromTimestamp(rules.deadline()), ZoneOf(rules)));
  }

  if (!GuardOf(rules).bounds_rows) {
    rules.clear_policy();
  } else if (!GuardOf(rules).AddsNoise() && !rules.policy().has_confidence()) {
    rules.mutable_policy()->set_confidence(kDefaultConfidence);
  }
  return rules;
}

absl::Status RequireStarted(const v1::Competition& competition, absl::Time now) {
  const v1::Rules& rules = competition.rules();
  if (!rules.has_start_time() || now >= FromTimestamp(rules.start_time())) return absl::OkStatus();
  return Because(kNotStarted, {{"competition", competition.name()}},
                 absl::FailedPreconditionError(
                     absl::StrFormat("Competition %s starts at %s.", competition.name(),
                                     Moment(FromTimestamp(rules.start_time()), ZoneOf(rules)))));
}

absl::Status RequireOpen(const v1::Competition& competition, absl::Time now) {
  const absl::Time deadline = FromTimestamp(competition.rules().deadline());
  if (!competition.closed() && (!competition.rules().has_deadline() || now < deadline))
    return absl::OkStatus();
  return Because(kCompetitionOver, {{"competition", competition.name()}},
                 absl::FailedPreconditionError(
                     competition.closed()
                         ? absl::StrFormat("Competition %s is closed.", competition.name())
                         : absl::StrFormat("The deadline of %s passed at %s.", competition.name(),
                                           Moment(deadline, ZoneOf(competition.rules())))));
}

}  // namespace holdout
