#pragma once

#include <string>

#include "server/table/reader.h"
#include "server/table/table.h"
#include "tests/support/matchers.h"

namespace holdout {

inline Table TableOf(const std::string& csv, const std::string& id_column = "") {
  return Must(MakeTable(Must(ReadSheet(csv, {.id_column = id_column}))));
}

}  // namespace holdout
