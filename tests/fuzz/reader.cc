// Any bytes give a whole table or a refusal in valid UTF-8. The last byte chooses the options.

#include <cstdlib>

#include "absl/strings/match.h"
#include "server/table/join.h"
#include "server/testset/packages.h"
#include "tests/fuzz/check.h"

namespace {

// A package, or an archive of features.
void ReadAsAnArchive(absl::string_view bytes) {
  const auto visit = [](const std::string& path, const holdout::Pieces& content) {
    if (path.empty() || path[0] == '/' || absl::StrContains("/" + path + "/", "/../")) std::abort();
    return holdout::Collect(content, 1 << 16).status();
  };
  holdout::fuzz::Check(holdout::UnpackPackage("p.zip", holdout::PiecesOf(bytes), visit).status());
  holdout::fuzz::Check(holdout::UnpackFeatures(holdout::PiecesOf(bytes), visit));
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
  if ((choice & 2) != 0) ReadAsAnArchive(rest);
  const auto sheet = holdout::ReadSheet(
      [&] {
        std::string piece(rest.substr(0, 11));
        rest.remove_prefix(piece.size());
        return piece;
      },
      options);
  if (!holdout::fuzz::Check(sheet.status())) return 0;
  for (const holdout::Column& column : sheet->columns) {
    if (column.size() != sheet->lines.size()) std::abort();
  }
  const auto table = holdout::MakeTable(*sheet);
  if (table.ok() && table->ids && !holdout::JoinOnId(*sheet, *table->ids).ok()) std::abort();
  return 0;
}
