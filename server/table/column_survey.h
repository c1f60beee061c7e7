// Works out a column's type and number style from all of its cells.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/table/read_options.h"

namespace holdout {

// How to turn one column's cells into values.
struct ColumnReading {
  ColumnType type = ColumnType::kNumber;
  DecimalMark mark = DecimalMark::kPoint;

  // The number, 0 or 1, or fingerprint in a cell that is not missing. NaN for a placeholder.
  double Value(absl::string_view cell) const;

  bool operator==(const ColumnReading&) const = default;
};

// What is known of a column besides its cells.
struct ColumnContext {
  std::string name;
  std::optional<ColumnType> declared;
  bool is_id = false;
  bool all_numbers = false;
  std::optional<DecimalMark> declared_mark;
  std::optional<DecimalMark> file_mark;  // The only mark that other columns prove.
  char separator = ',';
  int64_t second_header = 0;  // As in Layout.
};

class ColumnSurvey {
 public:
  // Takes in a cell that is not missing. `placeholders` says whether IsPlaceholder applies.
  // Returns its value under the default ColumnReading.
  double Add(absl::string_view cell, int64_t line, bool placeholders);

  // The same, more quickly, for digits with no mark, or with a point that cannot mark thousands.
  void AddPlainNumber(absl::string_view cell, int64_t line, bool has_point) {
    ++cells_;
    if (has_point) not_numbers_[static_cast<int>(DecimalMark::kComma)].Add(cell, line);
    not_booleans_.Add(cell, line);
    if (not_declared_booleans_.count == 0 && (cell.size() > 1 || cell[0] > '1'))
      NoteIfNoBoolean(cell, line);
  }

  void Append(const ColumnSurvey& later);

  // Whether every cell so far has the same value under both.
  bool ReadsAlike(ColumnReading a, ColumnReading b) const;

  // The decimal mark, if all cells are numbers under one and not under the other.
  std::optional<DecimalMark> ProvenMark() const;

  // Refuses a column that breaks its declared type, one that is all numbers but for a stray cell,
  // and one whose numbers read two ways.
  absl::StatusOr<ColumnReading> Conclude(const ColumnContext& context, Warnings& warnings) const;

 private:
  // The cells that one reading does not cover, and the first of them.
  struct Misfits {
    int64_t count = 0;
    int64_t line = 0;
    std::string cell;

    void Add(absl::string_view text, int64_t at) {
      if (count++ == 0) SetFirst(text, at);
    }
    void SetFirst(absl::string_view text, int64_t at);
    void Append(const Misfits& later);
  };

  void NoteIfNoBoolean(absl::string_view cell, int64_t line);
  const Misfits& NotNumbers(DecimalMark mark) const { return not_numbers_[static_cast<int>(mark)]; }
  absl::StatusOr<ColumnReading> AsNumbers(const ColumnContext& context, Warnings& warnings) const;
  absl::StatusOr<ColumnReading> AsText(const ColumnContext& context, const Misfits& nearest,
                                       absl::string_view kind, Warnings& warnings) const;

  int64_t cells_ = 0;
  int64_t placeholders_ = 0;
  std::array<Misfits, 2> not_numbers_;  // By decimal mark.
  Misfits not_booleans_;
  Misfits not_declared_booleans_;
  Misfits two_readings_;  // Such as "1,234".
};

}  // namespace holdout
