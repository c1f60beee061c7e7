#include "client/cli/eval_logs.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "log_formats.h"
#include "server/base/status.h"
#include "server/base/wording.h"
#include "server/table/cells.h"
#include "server/table/text.h"
#include "server/testset/printed_list.h"

namespace holdout::cli {
namespace {

using Format = nlohmann::json;

const Format& Described(const char* key) {
  static const Format description = Format::parse(kLogFormats);
  return description.at(key);
}

std::vector<std::string> TextsAt(const Format& format, const char* key,
                                 const std::vector<std::string>& usual = {}) {
  return format.value(key, usual);
}

// The name of the score at a path, or "". `name` is that of the item's only scorer, if it has one.
std::string ScoreAt(absl::string_view path, const std::string& pattern, std::string name) {
  const size_t star = pattern.find('*');
  if (star != std::string::npos) {
    if (!absl::ConsumePrefix(&path, pattern.substr(0, star))) return "";
    name = std::string(path.substr(0, path.find('.')));
    path.remove_prefix(name.size());
  }
  if (!absl::ConsumePrefix(&path, pattern.substr(star + 1))) return "";
  return path.empty() || path[0] == '.' ? absl::StrCat(name, path) : "";
}

template <typename Keys>
bool Fits(const Format& format, const std::string& list, const Keys& keys) {
  const auto has = [&](const std::string& mark) {
    const std::vector<std::string> either = absl::StrSplit(mark, '|');
    return absl::c_any_of(either, [&](const std::string& key) { return keys.contains(key); });
  };
  return absl::c_linear_search(TextsAt(format, "lists", {""}), list) &&
         absl::c_all_of(TextsAt(format, "marks"), has);
}

// As a number, or none if it is no score.
std::optional<std::string> ScoreIn(const std::string& text, const Format& format) {
  for (const std::string& grade : {text, absl::AsciiStrToLower(text)}) {
    if (format.contains("grades") && format["grades"].contains(grade))
      return format["grades"][grade].dump();
  }
  if (const std::optional<bool> truth = ParseBoolean(text)) return *truth ? "1" : "0";
  const std::optional<double> number = ParseNumber(text, DecimalMark::kPoint);
  return number ? std::optional(absl::StrFormat("%.17g", *number)) : std::nullopt;
}

// A run that was tried again replaces the earlier one, and one that never ended is missing.
std::vector<ItemRun> WithEveryRun(const std::vector<ItemRun>& runs) {
  std::map<std::string, std::map<std::optional<std::string>, ItemRun>> items;
  std::set<std::optional<std::string>> epochs;
  for (const ItemRun& run : runs) items[run.id][*epochs.insert(run.epoch).first] = run;
  std::vector<ItemRun> all;
  for (auto& item : items) {
    const auto segment = item.second.begin()->second.segment;
    for (const auto& epoch : epochs)
      all.push_back({item.first, item.second[epoch].score, epoch, segment});
  }
  return all;
}

}  // namespace

std::vector<std::string> ListsOfLogs() {
  std::vector<std::string> lists;
  for (const Format& format : Described("formats"))
    absl::c_copy(TextsAt(format, "lists"), std::back_inserter(lists));
  std::erase(lists, "");
  return lists;
}

std::optional<std::string> ListInMember(const std::string& path) {
  for (const auto& member : Described("members").items()) {
    if (absl::StartsWith(path, member.key()) && absl::EndsWith(path, ".json"))
      return member.value().get<std::string>();
  }
  return std::nullopt;
}

bool NamesALogsKeys(absl::string_view line) {
  const std::set<std::string> keys = absl::StrSplit(line, absl::ByAnyChar(",;|\t\r\" "));
  return absl::c_any_of(Described("formats"), [&](const Format& each) {
    return each.contains("id") && Fits(each, "", keys);
  });
}

absl::Status NoSuchScores(const std::string& wanted, const std::set<std::string>& found) {
  if (found.empty())
    return Invalid("it has no scores. Send a file with a number or a boolean for each item.");
  Examples names;
  for (const std::string& name : found) names.Add([&] { return Backquoted(name); });
  return Invalid("%s. It has %s.%s",
                 wanted.empty() ? "say which of its scores to send with --scores"
                                : "it has no scores " + Backquoted(wanted),
                 names.ToString(), DidYouMean(wanted, {found.begin(), found.end()}));
}

LogReader::LogReader(const WantedScores& wanted, std::string id)
    : wanted_(wanted),
      id_(std::move(id)),
      texts_({wanted.scores, wanted.by, wanted.id_column, id_}) {
  for (const Format& format : Described("formats")) {
    for (const char* key : {"id", "run", "filter", "name", "each", "reported"})
      texts_.insert(format.value(key, ""));
    for (const char* key : {"only", "except", "outcomes"}) {
      const Format named = format.value(key, Format::object());
      for (const auto& entry : named.items()) texts_.insert(entry.key());
    }
  }
}

// Other texts stay unread. A completion may be cut in the middle of a character, and is then not
// valid.
absl::StatusOr<LogReader::Fields> LogReader::FieldsOf(std::string& json, int64_t line) {
  Fields fields;
  const auto is_wanted = [&](const std::string& path, JsonType type) {
    const bool is_text = type == JsonType::kString || type == JsonType::kList;
    if (type != JsonType::kObject || !absl::StrContains(path, '.'))
      fields[path].is_text = is_text || type == JsonType::kObject;
    return !is_text || texts_.contains(path) ||
           absl::c_any_of(Described("formats"), [&](const Format& format) {
             return format.contains("grades") && !ScoreAt(path, format["scores"], "any").empty();
           });
  };
  RETURN_IF_ERROR(parser_.ForEach(
      json, line, is_wanted, [&](const std::string& path, JsonType type, absl::string_view text) {
        if (type != JsonType::kNull) fields[path].text = std::string(Trim(text));
        return absl::OkStatus();
      }));
  return fields;
}

absl::Status LogReader::Add(std::string& json, int64_t line, const std::string& list) {
  ASSIGN_OR_RETURN(Fields fields, FieldsOf(json, line));
  const Format& formats = Described("formats");
  const auto format =
      absl::c_find_if(formats, [&](const Format& each) { return Fits(each, list, fields); });
  if (format == formats.end()) return absl::OkStatus();
  const auto items_of = [&](const std::string& key) {
    return ParsePrintedList(fields[key].text).value_or(PrintedList()).items;
  };
  if (!format->contains("scores")) {
    header_ = *format;
    for (const std::string& filter : items_of(format->value("reported", "")))
      reported_.insert(filter);
    return absl::OkStatus();
  }
  if (format->contains("outcomes")) {
    has_items_ = true;
    has_scores_ = *found_.insert(format->value("scores", "")).first == wanted_.scores;
    for (const auto& outcome : format->at("outcomes").items()) {
      for (const std::string& id : items_of(outcome.key()))
        runs_[""].push_back({id, outcome.value().dump()});
    }
    return absl::OkStatus();
  }
  if (!format->contains("each")) return AddItem(*format, fields, line);
  std::string items = std::move(fields.extract(format->value("each", "")).mapped().text);
  return JsonSplitter(
             items.size(),
             [&](std::string& item, int64_t /*line*/, const std::string& /*list*/) -> absl::Status {
               ASSIGN_OR_RETURN(Fields own, FieldsOf(item, line));
               own.insert(fields.begin(), fields.end());
               return AddItem(*format, own, line);
             })
      .AddAll(items);
}

std::string LogReader::KeyOfIds(const Format& format, const Fields& fields) const {
  if (!id_.empty()) return id_;
  return format.value("id", fields.contains(wanted_.id_column) || !fields.contains("id")
                                ? wanted_.id_column
                                : "id");
}

absl::Status LogReader::AddItem(const Format& format, const Fields& fields, int64_t line) {
  const auto text = [&](const std::string& path) {
    return fields.contains(path) ? fields.at(path).text : "";
  };
  for (const auto& [key, kept] : {std::pair("only", true), std::pair("except", false)}) {
    const Format tests = format.value(key, Format::object());
    for (const auto& test : tests.items()) {
      if (absl::c_linear_search(test.value(), Format(text(test.key()))) != kept)
        return absl::OkStatus();
    }
  }
  const std::string id = KeyOfIds(format, fields);
  const auto is_the_id = [&](const auto& field) { return absl::EqualsIgnoreCase(field.first, id); };
  const bool is_plain = !format.contains("tool");
  if (is_plain && wanted_.scores.empty() && !wanted_.required && absl::c_any_of(fields, is_the_id))
    return absl::CancelledError();
  if (text(id).empty())
    return Invalid("the object on line %d has no key %s of ids (see --id).", line, Backquoted(id));

  const std::string run = format.value("run", "");
  const std::string filter = format.value("filter", "");
  const std::string own_name = text(format.value("name", ""));
  const std::string pattern = format["scores"];
  const std::vector<std::string> unlisted = TextsAt(format, "unlisted");
  ItemRun item = {text(id), ""};
  bool is_scored = false;
  for (const auto& [path, field] : fields) {
    const std::string name = ScoreAt(path, pattern, own_name);
    if (name.empty() || path == id || path == run || path == filter) continue;
    const std::optional<std::string> score = ScoreIn(field.text, format);
    if (score && found_.size() < 1000 && (!field.is_text || format.contains("grades")) &&
        !absl::c_linear_search(unlisted, name.substr(0, name.find('.'))))
      found_.insert(name);
    if (name != wanted_.scores) continue;
    if (!score && !field.text.empty())
      return Invalid("on line %d, %s is %s, and a score must be a number or a boolean.", line,
                     Backquoted(name), Quoted(field.text));
    item.score = score.value_or("");
    has_scores_ = is_scored = true;
  }
  has_items_ = true;
  if (format.contains("name") && !is_scored && own_name != wanted_.scores) return absl::OkStatus();
  // A tool's item has one run, unless the tool says otherwise.
  if (!is_plain || fields.contains(run)) item.epoch = text(run);
  if (fields.contains(wanted_.by)) item.segment = text(wanted_.by);
  every_run_ = every_run_ || format.value("every_run", false);
  runs_[format.value("plain_filter", text(filter))].push_back(std::move(item));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<ItemRun>> LogReader::Finish() {
  if (const char* why = has_items_ ? "if_unscored" : "if_empty";
      found_.empty() && header_.contains(why))
    return Invalid("%s.", header_.value(why, ""));
  if (!has_scores_) return NoSuchScores(wanted_.scores, found_);
  std::set<std::string> filters = reported_;
  for (const auto& entry : runs_) {
    if (reported_.empty()) filters.insert(entry.first);
  }
  const std::string filter =
      wanted_.filter.empty() && filters.size() == 1 ? *filters.begin() : wanted_.filter;
  if (runs_.contains(filter) && (!filter.empty() || filters.size() == 1))
    return every_run_ ? WithEveryRun(runs_[filter]) : std::move(runs_[filter]);
  if (reported_.contains(filter))
    return Invalid(
        "it reduces its epochs by %s, but lacks the reduced scores. --filter mean averages them.",
        Quoted(filter));
  if (filters == std::set<std::string>{""}) return Invalid("it has no filters for --filter.");
  Examples names;
  for (const std::string& name : filters) names.Add([&] { return Quoted(name); });
  return Invalid("it has the filters %s. Choose one with --filter.", names.ToString());
}

}  // namespace holdout::cli
