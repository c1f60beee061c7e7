#include "server/question/digest.h"

#include "absl/strings/str_format.h"
#include "server/access/upload.h"
#include "server/question/validate.h"
#include "server/system/crypto.h"

namespace holdout {

void RequestDigest::Add(absl::string_view label, const absl::AlphaNum& value) {
  absl::StrAppend(&parts_, label, " ", value.size(), " ", value, "\n");
}

void RequestDigest::AddNumber(absl::string_view label, double number) {
  Add(label, absl::StrFormat("%a", number));
}

void RequestDigest::Add(const v1::Expression& expression) {
  Add("expression", expression.text());
  AddNumber("low", RangeOf(expression).low);
  AddNumber("high", RangeOf(expression).high);
  if (!expression.metric().empty()) Add("metric", expression.metric());
  if (expression.has_guess()) AddNumber("guess", expression.guess());
  if (expression.has_tolerance()) AddNumber("tolerance", expression.tolerance());
  if (expression.has_at_least()) AddNumber("at least", expression.at_least());
  if (expression.has_at_most()) AddNumber("at most", expression.at_most());
}

void RequestDigest::Add(const std::optional<Upload>& upload) {
  if (upload) AddFile(LongDigest(upload->bytes), upload->options);
}

void RequestDigest::AddFile(absl::string_view long_digest, const v1::FileOptions& options) {
  Add("file", long_digest);
  Add("id", options.id_column());
  for (const v1::Column& column : options.types())
    Add("type", absl::StrCat(column.type(), " ", column.name()));
  for (const std::string& spelling : options.missing()) Add("missing", spelling);
  Add("no default missing", static_cast<int>(options.no_default_missing()));
  Add("separator", options.separator());
  Add("decimal", options.decimal());
  Add("encoding", options.encoding());
  Add("header", options.header_line());
}

std::string RequestDigest::Finish() const { return Digest(parts_); }

}  // namespace holdout
