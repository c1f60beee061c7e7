// Any bytes give a whole table or a refusal in valid UTF-8. The last byte chooses the options.

#include <cstdlib>

#include "server/base/wording.h"
#include "server/table/join.h"
#include "server/table/json_records.h"

namespace {

// As the CLI reads the log of an evaluation tool.
void ReadAsALog(absl::string_view bytes) {
  holdout::TextDecoder decoder(holdout::OnePiece(std::string(bytes)), "");
  holdout::JsonFields fields;
  const auto visit = [&](std::string& object, int64_t line, const std::string& /*list*/) {
    return fields.ForEach(
        object, line,
        [](const std::string& path, holdout::JsonType /*type*/) { return path.size() % 7 != 0; },
        [](const std::string& /*path*/, holdout::JsonType /*type*/, absl::string_view /*text*/) {
          return absl::OkStatus();
        });
  };
  const absl::Status status =
      holdout::JsonSplitter(1000, visit, {"samples", "results.results"}).AddAll("", &decoder);
  if (!status.ok() && !absl::IsInvalidArgument(status)) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const uint8_t choice = data[--size];
  holdout::ReadOptions options = {.id_column = (choice & 1) != 0 ? "id" : "",
                                  .keep_cells = (choice & 4) != 0,
                                  .all_numbers = (choice & 16) != 0,
                                  .max_bytes = 1 << 18};
  if ((choice & 32) != 0) options.segment_bytes = 30;
  if ((choice & 64) != 0) options.header_line = 2;
  absl::string_view rest(reinterpret_cast<const char*>(data), size);
  ReadAsALog(rest);
  const auto sheet = holdout::ReadSheet(
      [&] {
        std::string piece(rest.substr(0, 11));
        rest.remove_prefix(piece.size());
        return piece;
      },
      options);
  if (!sheet.ok()) {
    if (!absl::IsInvalidArgument(sheet.status()) ||
        holdout::FirstInvalidUtf8(sheet.status().message()))
      std::abort();
    return 0;
  }
  for (const holdout::Column& column : sheet->columns) {
    if (column.size() != sheet->lines.size()) std::abort();
  }
  const auto table = holdout::MakeTable(*sheet);
  if (table.ok() && table->ids && !holdout::JoinOnId(*sheet, *table->ids).ok()) std::abort();
  return 0;
}
