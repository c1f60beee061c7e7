#include "server/guard/validate.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "server/access/catalog.h"
#include "server/base/crypto.h"
#include "server/base/status.h"
#include "server/query/compile.h"
#include "server/table/join.h"
#include "server/table/reader.h"

namespace holdout {
namespace {

Range RangeOf(const v1::Expression& expression) {
  if (!expression.has_range()) return {};
  return {expression.range().low(), expression.range().high()};
}

absl::StatusOr<Table> ReadOwnColumns(Upload upload, const Table& dataset, Warnings& warnings) {
  RETURN_IF_ERROR(RequireIds(dataset));
  ASSIGN_OR_RETURN(const ReadOptions options,
                   ToOwnFileOptions(upload.options, dataset.id_column, dataset.rows));
  ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(std::move(upload.bytes), options));
  warnings = std::move(sheet.warnings);
  return JoinOnId(std::move(sheet), *dataset.ids);
}

absl::StatusOr<BoundedProgram> CompileBounded(const v1::Expression& expression,
                                              const Scope& scope) {
  BoundedProgram bounded = {.range = RangeOf(expression)};
  RETURN_IF_ERROR(CheckRange(bounded.range));
  ASSIGN_OR_RETURN(bounded.program, Compile(expression.text(), scope));
  return bounded;
}

}  // namespace

absl::StatusOr<ValidQuery> Validate(const v1::QueryRequest& request, std::optional<Upload> upload,
                                    const Table& dataset) {
  if (request.expressions().empty() || request.expressions_size() > kMaxExpressions) {
    return Invalid("A query has 1 to %d expressions, not %d.", kMaxExpressions,
                   request.expressions_size());
  }
  ValidQuery query;
  if (upload) {
    ASSIGN_OR_RETURN(query.own, ReadOwnColumns(*std::move(upload), dataset, query.warnings));
  }
  const Scope scope = {dataset.schema, query.own ? &query.own->schema : nullptr};
  for (const v1::Expression& expression : request.expressions()) {
    absl::StatusOr<BoundedProgram> bounded = CompileBounded(expression, scope);
    if (!bounded.ok()) {
      return Invalid("Expression %d, %s", query.programs.size() + 1, bounded.status().message());
    }
    query.programs.push_back(*std::move(bounded));
  }
  return query;
}

std::string RequestDigest(const v1::QueryRequest& request, const std::optional<Upload>& upload) {
  // Spelled out, because protobuf does not promise the same bytes for a message in every release.
  std::string all;
  const auto add = [&](absl::string_view label, const absl::AlphaNum& value) {
    absl::StrAppend(&all, label, " ", value.size(), " ", value, "\n");
  };
  for (const v1::Expression& expression : request.expressions()) {
    const Range range = RangeOf(expression);
    add("expression", expression.text());
    add("range", absl::StrFormat("%a %a", range.low, range.high));
  }
  if (upload) {
    const v1::FileOptions& options = upload->options;
    add("file", Digest(upload->bytes));
    add("id", options.id_column());
    for (const v1::Column& column : options.types()) {
      add("type", absl::StrCat(column.type(), " ", column.name()));
    }
    for (const std::string& spelling : options.missing()) add("missing", spelling);
    add("no default missing", static_cast<int>(options.no_default_missing()));
    add("separator", options.separator());
    add("decimal", options.decimal());
    add("encoding", options.encoding());
    add("header", options.header_line());
  }
  return Digest(all);
}

}  // namespace holdout
