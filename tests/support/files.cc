#include "tests/support/files.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "absl/strings/str_cat.h"

namespace holdout {

TempFolder::TempFolder() : path_(std::filesystem::temp_directory_path() / "holdout-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("Cannot create " + path_);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::Write(const std::string& name, const std::string& content) const {
  std::ofstream(Path(name), std::ios::binary) << content;
  return Path(name);
}

std::string TempFolder::AllBytes() const {
  std::string bytes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path_)) {
    if (entry.is_regular_file()) bytes += ReadFile(entry.path());
  }
  return bytes;
}

std::string ReadFile(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::string CustomersCsv(int64_t rows) {
  std::string csv = "id,age,plan,churned\n";
  for (int64_t id = 1; id <= rows; ++id) {
    absl::StrAppend(&csv, id, ",", id % 100, id % 4 == 0 ? ",premium," : ",basic,",
                    id % 5 == 0 ? "true\n" : "false\n");
  }
  return csv;
}

}  // namespace holdout
