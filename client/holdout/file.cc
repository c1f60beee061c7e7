#include "holdout/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace holdout {
namespace {

absl::Status Unreadable(const std::string& name) {
  return absl::InvalidArgumentError(
      absl::StrCat("Cannot read ", name, ": ", std::generic_category().message(errno), "."));
}

void AppendCount(size_t count, std::string& bytes) {
  const auto word = static_cast<uint32_t>(count);
  bytes.append(reinterpret_cast<const char*>(&word), sizeof(word));
}

void AppendTexts(std::span<const std::string> texts, std::string& bytes) {
  const std::string joined = absl::StrJoin(texts, "\xff");
  AppendCount(joined.size(), bytes);
  bytes += joined;
}

template <typename Cell>
void AppendPart(std::span<const Cell> cells, std::string& bytes) {
  if constexpr (std::is_same_v<Cell, std::string>) {
    AppendTexts(cells, bytes);
    for (size_t row = 0; row < cells.size(); ++row) AppendCount(row, bytes);
  } else {
    bytes.append(reinterpret_cast<const char*>(cells.data()), cells.size_bytes());
  }
}

}  // namespace

// file.proto gives the layout.
absl::StatusOr<File> File::FromColumns(const std::string& name,
                                       const std::vector<std::pair<std::string, Cells>>& columns) {
  constexpr size_t kBatchRows = 4096;
  const auto rows_of = [](const Cells& cells) {
    return std::visit([](auto all) { return all.size(); }, cells);
  };
  const auto is_no_text = [](const std::string& text) {
    return text.find('\xff') != std::string::npos;
  };
  const size_t rows = columns.empty() ? 0 : rows_of(columns[0].second);
  std::vector<std::string> names;
  std::string kinds;
  for (const auto& column : columns) {
    const auto* texts = std::get_if<std::span<const std::string>>(&column.second);
    if (rows_of(column.second) != rows)
      return absl::InvalidArgumentError("Column " + column.first +
                                        " has another length than the first.");
    if (is_no_text(column.first) ||
        (texts != nullptr && std::any_of(texts->begin(), texts->end(), is_no_text)))
      return absl::InvalidArgumentError("A column's name or text is not UTF-8.");
    names.push_back(column.first);
    kinds += "dfq?t"[column.second.index()];
  }
  std::string bytes = "\x89Holdout columns\n";
  AppendTexts(names, bytes);
  bytes += kinds;
  for (size_t first = 0; first < rows; first += kBatchRows) {
    const size_t count = std::min(kBatchRows, rows - first);
    AppendCount(count, bytes);
    for (const auto& column : columns)
      std::visit([&](auto all) { AppendPart(all.subspan(first, count), bytes); }, column.second);
  }
  AppendCount(0, bytes);
  return FromBytes(name, std::move(bytes));
}

absl::StatusOr<File> File::Open(const std::string& path) {
  // Opening /dev/stdin would fail on a pipe of another user's, as in a container.
  const bool input = path == "-";
  const int opened =
      input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (opened < 0) return Unreadable(path);
  File file;
  file.descriptor_.reset(new int(opened), [](const int* descriptor) {
    close(*descriptor);
    delete descriptor;
  });
  file.options.set_name(input ? "standard input" : std::filesystem::path(path).filename());
  struct stat facts = {};
  if (fstat(opened, &facts) != 0) return Unreadable(path);
  if (S_ISREG(facts.st_mode) && !input) {
    file.size_ = facts.st_size;
    return file;
  }
  std::string bytes;
  std::string buffer(size_t{1} << 16, '\0');
  while (const ssize_t count = read(opened, buffer.data(), buffer.size())) {
    if (count < 0 && errno != EINTR) return Unreadable(path);
    if (count > 0) bytes.append(buffer, 0, count);
  }
  return FromBytes(file.options.name(), std::move(bytes));
}

File File::FromBytes(const std::string& name, std::string bytes) {
  File file;
  file.options.set_name(name);
  file.size_ = std::ssize(bytes);
  file.bytes_ = std::make_shared<const std::string>(std::move(bytes));
  return file;
}

absl::StatusOr<std::string> File::Read(int64_t offset, int64_t most) const {
  std::string bytes;
  if (const absl::Status status = ReadInto(offset, most, bytes); !status.ok()) return status;
  return bytes;
}

absl::Status File::ReadInto(int64_t offset, int64_t most, std::string& bytes) const {
  const int64_t wanted = std::min(most, size_ - offset);
  if (bytes_ != nullptr) {
    bytes.assign(*bytes_, offset, wanted);
    return absl::OkStatus();
  }
  bytes.resize(wanted);
  const ssize_t count = pread(*descriptor_, bytes.data(), bytes.size(), offset);
  if (count < 0) return Unreadable(options.name());
  if (count == 0 && wanted > 0) {
    return absl::InvalidArgumentError(options.name() + " became shorter while it was being sent.");
  }
  bytes.resize(count);
  return absl::OkStatus();
}

}  // namespace holdout
