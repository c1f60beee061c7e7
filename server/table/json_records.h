// JSON lines, or a JSON array of objects, as one record after another.

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "server/table/encoding.h"

namespace holdout {

// Whether it starts as an object does, or as an array of objects.
bool StartsLikeJson(absl::string_view text);

// Cuts text into its objects, of which it holds one at a time. It reads Python's NaN as an empty
// string, and its Infinity as a number.
class JsonSplitter {
 public:
  // The object may be changed. `line` is where it starts, and `list` is empty for a record.
  using Visit =
      std::function<absl::Status(std::string& object, int64_t line, const std::string& list)>;

  // The objects in `lists`, which are paths of one key or two, come one at a time too. Their record
  // follows without them.
  JsonSplitter(size_t max_object_bytes, Visit visit, std::vector<std::string> lists = {})
      : max_bytes_(max_object_bytes), visit_(std::move(visit)), lists_(std::move(lists)) {}

  // Reads a whole file: `text` is its start, and the decoder, if there is one, has the rest.
  absl::Status AddAll(std::string text, TextDecoder* decoder = nullptr);

  bool had_array() const { return had_array_; }

 private:
  struct Object {
    absl::Status Give(const Visit& visit, const std::string& list);

    std::string text;
    int64_t line = 0;
    std::vector<size_t> words;  // Where NaN or Infinity may start.
  };

  absl::Status Add(absl::string_view text);
  absl::Status BetweenRecords(char byte);
  absl::Status OutsideStrings(char byte);
  Object* Current();
  std::string PathOfValue() const;

  size_t max_bytes_;
  Visit visit_;
  std::vector<std::string> lists_;
  Object record_;
  Object item_;
  int64_t line_ = 1;
  int depth_ = 0;  // Within a record.
  bool in_string_ = false;
  bool escaped_ = false;
  bool in_array_ = false;
  bool had_array_ = false;
  std::array<size_t, 2> keys_ =
      {};             // Where the record's last string starts, at each of two depths.
  std::string list_;  // The one that is being read, if any.
  int list_depth_ = 0;
};

enum class JsonType { kNull, kBoolean, kNumber, kString, kList, kObject };

// Visits the fields of objects by their dotted paths, such as "doc.level". One thread at a time.
class JsonFields {
 public:
  // A string comes unescaped, and any other value as it is written.
  using Visit = absl::FunctionRef<absl::Status(const std::string& path, JsonType type,
                                               absl::string_view text)>;

  using Wanted = absl::FunctionRef<bool(const std::string& path, JsonType type)>;

  JsonFields();
  ~JsonFields();

  // It skips a field, and all within it, unless its path is `wanted`. Errors name the line and the
  // key.
  absl::Status ForEach(std::string& object, int64_t line, Wanted wanted, Visit visit);

 private:
  struct Parser;

  std::unique_ptr<Parser> parser_;
};

}  // namespace holdout
