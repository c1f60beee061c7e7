#pragma once

#include <string>

#include "server/table/reader.h"
#include "server/table/table.h"
#include "tests/support/matchers.h"

namespace holdout {

inline Table TableOf(const std::string& csv, const std::string& id_column = "") {
  return Must(MakeTable(Must(ReadSheet(csv, {.id_column = id_column}))));
}

// Each column but the last two has the ends of the width that it is named for, and any missing cell
// that the width has room for.
inline std::string EveryWidthCsv(int rows) {
  const std::vector<std::vector<std::string>> cells = {{"0", "1"},
                                                       {"1", "NA", "0"},
                                                       {"-127", "127", "NA", "5", "0"},
                                                       {"0", "255", "7"},
                                                       {"-32767", "NA", "32767", "-128"},
                                                       {"65535", "0", "1"},
                                                       {"2147483647", "NA", "-2147483647"},
                                                       {"0.5", "NA", "-0.0", "4294967296", "-1.25"},
                                                       {"a", "b", "NA", "c", "b", "b", "d"},
                                                       {"b", "NA", "a", "e"},
                                                       {"0.1", "16777217.5", "NA"}};
  std::string csv = "bit,two_bits,int8,uint8,int16,uint16,int32,exact,category,other,wide\n";
  for (int row = 0; row < rows; ++row) {
    for (const auto& column : cells) csv += column[(row + row / 11) % column.size()] + ",";
    csv.back() = '\n';
  }
  return csv;
}

inline Table TableOfEveryWidth(int rows) {
  Table table = TableOf(EveryWidthCsv(rows));
  Must(NarrowColumns({}, true, table));
  return table;
}

}  // namespace holdout
