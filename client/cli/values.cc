#include "client/cli/values.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace holdout::cli {
namespace {

std::string AsTyped(const std::string& name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"_", "-"}});
}

}  // namespace

std::string ShortName(const google::protobuf::EnumDescriptor& type, int number) {
  const google::protobuf::EnumValueDescriptor* value = type.FindValueByNumber(number);
  if (value == nullptr) return absl::StrCat(number);  // From a newer server.
  const absl::string_view prefix = absl::StripSuffix(type.value(0)->name(), "UNSPECIFIED");
  return std::string(absl::StripPrefix(value->name(), prefix));
}

absl::Status BadValue(const std::string& flag, absl::string_view what, const std::string& value) {
  return absl::InvalidArgumentError(absl::StrCat(flag, " takes ", what, ", not '", value, "'."));
}

absl::StatusOr<Expression::Range> ParseRange(const std::string& text) {
  const std::vector<absl::string_view> ends = absl::StrSplit(text, ':');
  Expression::Range range;
  if (ends.size() == 2 && absl::SimpleAtod(ends[0], &range.low) &&
      absl::SimpleAtod(ends[1], &range.high)) {
    return range;
  }
  return BadValue("--range", "two numbers, as in 0:100", text);
}

absl::StatusOr<int> ParseChoice(const std::string& flag,
                                const google::protobuf::EnumDescriptor& type,
                                const std::string& word) {
  for (int i = 1; i < type.value_count(); ++i) {
    const int number = type.value(i)->number();
    if (ChoiceName(type, number) == AsTyped(word)) return number;
  }
  return BadValue(flag, Choices(type), word);
}

std::string ChoiceName(const google::protobuf::EnumDescriptor& type, int number) {
  return AsTyped(ShortName(type, number));
}

std::string Choices(const google::protobuf::EnumDescriptor& type) {
  std::string choices;
  for (int i = 1; i < type.value_count(); ++i) {
    absl::StrAppend(&choices, i > 1 ? "|" : "", ChoiceName(type, type.value(i)->number()));
  }
  return choices;
}

std::string MetricChoices(bool (*serves)(const Metric&)) {
  std::string choices;
  for (const Metric& metric : AllMetrics()) {
    if (!serves(metric)) continue;
    const bool needs_k = metric.takes_k && metric.input == Input::kItemScores;
    absl::StrAppend(&choices, choices.empty() ? "" : "|", metric.name, needs_k ? "@1" : "");
  }
  return choices;
}

}  // namespace holdout::cli
