// Takes the scores out of JSON objects, wherever log_formats.json says that they lie.
// client/python/log_formats.md explains that file, which the Python client follows too.

#pragma once

#include <nlohmann/json.hpp>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/table/json_records.h"

namespace holdout::cli {

struct WantedScores {
  std::string scores;  // As --scores, --filter and --by give them.
  std::string filter;
  std::string by;
  std::string id_column;  // The benchmark's.
  bool required = false;  // It has no target.
};

// One run of one item. Its score is a number, or empty.
struct ItemRun {
  std::string id;
  std::string score;
  std::optional<std::string> epoch = {};
  std::optional<std::string> segment = {};
};

// The lists whose objects are read one at a time.
std::vector<std::string> ListsOfLogs();

// The list that a member of a zipped log holds, or "" for a header. None for any other file.
std::optional<std::string> ListInMember(const std::string& path);

// Whether a line of names has the keys that mark some tool's items, as when its log is saved as
// CSV.
bool NamesALogsKeys(absl::string_view line);

// The error for a file that lacks the wanted scores, and has these.
absl::Status NoSuchScores(const std::string& wanted, const std::set<std::string>& found);

class LogReader {
 public:
  // `id` is the key that the user has named, if any.
  LogReader(const WantedScores& wanted, std::string id);

  // CANCELLED for the first row of a file of predictions.
  absl::Status Add(std::string& json, int64_t line, const std::string& list);

  absl::StatusOr<std::vector<ItemRun>> Finish();

 private:
  struct Field {
    std::string text;
    bool is_text = false;
  };
  using Fields = std::map<std::string, Field>;

  absl::StatusOr<Fields> FieldsOf(std::string& json, int64_t line);
  absl::Status AddItem(const nlohmann::json& format, const Fields& fields, int64_t line);
  std::string KeyOfIds(const nlohmann::json& format, const Fields& fields) const;

  const WantedScores& wanted_;
  const std::string id_;
  JsonFields parser_;
  std::set<std::string> texts_;  // The paths of the texts and lists that some format needs.
  std::map<std::string, std::vector<ItemRun>> runs_;  // By filter.
  std::set<std::string> found_;                       // The names of what could be scores.
  std::set<std::string> reported_;  // The filters that the tool itself reports, if it says.
  nlohmann::json header_ = nlohmann::json::object();
  bool has_items_ = false;
  bool has_scores_ = false;  // Of the wanted name.
  bool every_run_ = false;
};

}  // namespace holdout::cli
