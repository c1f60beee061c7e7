#include "server/table/other_formats.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "server/base/status.h"

namespace holdout {

absl::Status NotCsv(absl::string_view format) {
  return Invalid("this is %s. Save it as CSV and send that.", format);
}

absl::Status RefuseBinary(absl::string_view bytes) {
  if (absl::StartsWith(bytes, "PAR1\x15") ||
      (absl::StartsWith(bytes, "PAR1") && absl::EndsWith(bytes, "PAR1"))) {
    return NotCsv("a Parquet file");
  }
  if (absl::StartsWith(bytes, "\xd0\xcf\x11\xe0")) return NotCsv("an Excel workbook");
  if (absl::StartsWith(bytes, "\x93NUMPY")) return NotCsv("a NumPy array");
  if (absl::StartsWith(bytes, "ARROW1")) return NotCsv("an Arrow file");
  if (bytes.size() > 512 && bytes.substr(257, 5) == "ustar") {
    return Invalid("this is a tar archive. Send the CSV file inside it.");
  }
  return absl::OkStatus();
}

absl::Status RefuseOtherText(absl::string_view text) {
  const absl::string_view head = text.substr(0, 4096);
  const auto is_control = [](char each) {
    return each > 0 && each < ' ' && !absl::ascii_isspace(each);
  };
  if (absl::StrContains(head, '\0') && std::any_of(head.begin(), head.end(), is_control))
    return Invalid("this is not a text file. Save the table as CSV and send that.");
  const std::string start =
      absl::StrReplaceAll(absl::StripLeadingAsciiWhitespace(text).substr(0, 200),
                          {{" ", ""}, {"\t", ""}, {"\r", ""}, {"\n", ""}});
  const auto starts = [&](std::initializer_list<absl::string_view> prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(), [&](absl::string_view prefix) {
      return absl::StartsWithIgnoreCase(start, prefix);
    });
  };
  if (starts({"versionhttps://git-lfs."})) {
    return Invalid(
        "this is a Git LFS pointer, and not the file that it stands for. `git lfs pull` fetches "
        "that.");
  }
  if (starts({"/annex/objects/", "outs:-md5:"}))
    return Invalid("this is a pointer of git-annex or DVC. Fetch the file that it stands for.");
  if (starts({"<!doctype", "<html", "<?xml", "<table"})) return NotCsv("a web page or XML");
  const bool array = start.size() > 1 && start[0] == '[' &&
                     (absl::ascii_isdigit(start[1]) || absl::StrContains(R"([{"'-)", start[1]));
  if (array || starts({"{\"", "{'", "{}"}))
    return NotCsv("JSON, or a printed Python value, that is not an object for each row");
  return absl::OkStatus();
}

}  // namespace holdout
