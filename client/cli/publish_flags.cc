#include "client/cli/publish_flags.h"

#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/describe.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"

namespace holdout::cli {

Parameters PublishFlags() {
  return {
      {"--publish", "COLUMN[=LOW:HIGH]",
       "Tell analysts a number's range, or the values of a text that about 30 rows or more hold",
       Parameter::kAny},
      {"--publish-value", "COLUMN=VALUE", "Tell them this value, however few rows hold it",
       Parameter::kAny}};
}

absl::Status ReadPublications(const Invocation& call,
                              google::protobuf::RepeatedPtrField<v1::Publication>& all) {
  const auto of = [&](const std::string& column) -> v1::Publication& {
    for (v1::Publication& each : all) {
      if (each.column() == column) return each;
    }
    all.Add()->set_column(column);
    return *all.rbegin();
  };
  for (const std::string& text : call.Texts("--publish")) {
    const size_t equals = text.rfind('=');
    if (equals == std::string::npos || text.find(':', equals) == std::string::npos) {
      of(text).set_common_values(true);
      continue;
    }
    const absl::StatusOr<Expression::Range> range = ParseRange(text.substr(equals + 1));
    if (!range.ok()) return BadValue("--publish", "COLUMN or COLUMN=LOW:HIGH", text);
    v1::Range& published = *of(text.substr(0, equals)).mutable_range();
    published.set_low(range->low);
    published.set_high(range->high);
  }
  for (const std::string& text : call.Texts("--publish-value")) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos) return BadValue("--publish-value", "COLUMN=VALUE", text);
    of(text.substr(0, equals)).add_values(text.substr(equals + 1));
  }
  return absl::OkStatus();
}

std::string DescribePublished(const v1::Dataset& dataset) {
  std::string text;
  for (const v1::Column& column : dataset.columns()) {
    if (!column.has_range() && column.values().empty()) continue;
    text += Wrap(Printable(absl::StrCat(
        column.name(), ": ",
        column.has_range() ? absl::StrCat(column.range().low(), " to ", column.range().high())
                           : absl::StrJoin(column.values(), ", "))));
  }
  return text.empty() ? "" : "\nAnalysts are told these values and ranges.\n" + text;
}

}  // namespace holdout::cli
