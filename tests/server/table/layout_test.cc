// Which line is the header, and which lines are rows.

#include <random>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/table/reader.h"
#include "server/table/records.h"
#include "tests/support/matchers.h"
#include "tests/support/packing.h"

namespace holdout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Layout, ARowThatHoldsTheIdsNameIsNeverTheHeader) {
  const ReadOptions with_ids = {.id_column = "id"};
  const Sheet sheet =
      Must(ReadSheet("id,state,job\na,OR,cook,\nb,ID,vet,\nc,WA,cook,\n", with_ids));
  EXPECT_THAT(sheet.schema.names(), ElementsAre("id", "state", "job"));
  EXPECT_EQ(sheet.lines.size(), 3);
  for (const char* file :
       {"id,state\na,OR,cook\nb,ID,vet\nc,WA,cook\n", "id,state\nb,ID,vet\nc,WA,cook\n",
        "a,OR,cook\nb,id,vet\nc,WA,cook\n", "1,ID,5\n2,WA,6\n", "id\n\nb,ID,NA\nc,WA,3\n"}) {
    EXPECT_TRUE(IsInvalid(ReadSheet(file, with_ids), "--header-line")) << file;
  }
}

TEST(Layout, ATitleAboveTextAloneIsRefusedAndNotReadAsOneColumn) {
  EXPECT_TRUE(
      IsInvalid(ReadSheet("Customers\nname;plan\nAnn;plus\nBo;basic\n", {}), "--header-line"));
  EXPECT_EQ(Must(ReadSheet("tags\na;b\nc;d\n", {.header_line = 1})).lines.size(), 2);
}

TEST(Layout, LinesThatAreNoRowsAreRefusedByName) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"city,plan\nArlo,basic\nCITY,Plan\nBenn,plus\n", "header is repeated on line 3"},
      {"city,plan\nArlo,basic\nplan,city\nplus,Benn\n", "header is repeated on line 3"},
      {"\"city\",\"plan\"\nArlo,basic\n\ufeff\"city\",\"plan\"\n", "header is repeated on line 3"},
      {",a,b\n0,1,2\n,a,b\n0,3,4\n", "header is repeated on line 3"},
      {"id\ttext\n1\t\"no\n2\tplain\n3\t13\"\n", "a quote on line 2"},
      {"id,text\n1,\"no\n2,13\"\n", "a quote on line 2"},
      {"id, text\n1, \"no\n2, 13\"\n", "a quote on line 2"},
      {"id\t\"text\n1\t13\"\n2\tx\n", "a quoted name on line 1"},
      {"id,age\n,mean\n1,31\n2,43\n3,28\n", "a second header row"},
      {"a,b\n1,\"say \\\"hi\\\" twice\"\n", "backslash"},
      {"a,b\n1,\"9\\\", round\"\n2,x\n", "backslash"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n", "Git LFS pointer"},
      {"[\"oak\"]\n[\"elm\"]\n", "this is JSON"},
      {"<!DOCTYPE html>\n<html>\n", "a web page"},
  };
  for (const auto& each : cases) EXPECT_TRUE(IsInvalid(ReadSheet(each.first, {}), each.second));
}

TEST(Layout, WhatOnlyLooksSoCanBeDeclaredData) {
  EXPECT_EQ(Must(ReadSheet("y\ny\nn\n", {})).lines.size(), 2);
  EXPECT_EQ(Must(ReadSheet("0,1\n0,1\n1,0\n", {})).lines.size(), 2);
  EXPECT_EQ(
      Must(ReadSheet("word\nword\nx\n", {.types = {{"word", ColumnType::kText}}})).lines.size(), 2);
  EXPECT_THAT(Must(ReadSheet("id,text\n1,\"Dear Ann\nyes, gladly\"\n", {})).warnings,
              testing::IsEmpty());
  EXPECT_THAT(
      Must(ReadSheet("a\tb\n1\t\"x\ny\tz\"\n", {.separator = '\t', .header_line = 1})).warnings,
      testing::IsEmpty());
  EXPECT_THAT(Must(ReadSheet("[id],[name]\n1,x\n", {})).schema.names(),
              ElementsAre("[id]", "[name]"));
  EXPECT_THAT(Must(ReadSheet("# id,y\n1,2\n", {})).schema.names(), ElementsAre("id", "y"));
}

// A table of secret cells, and one of the ways in which people save it, well or badly.
class SavedTable {
 public:
  explicit SavedTable(std::mt19937& engine) : engine_(engine) {
    const size_t width = 2 + Below(4);
    for (size_t i = 0; i < width; ++i) names_.push_back(i == 0 ? "id" : absl::StrCat("name", i));
    const auto numeric = engine_();
    rows_.resize(2 + Below(8));
    for (size_t row = 0; row < rows_.size(); ++row) {
      rows_[row].push_back(absl::StrCat(numeric % 2 == 0 ? "" : "r", 10 + row));
      for (size_t i = 1; i < width; ++i) {
        rows_[row].push_back((numeric >> i) % 2 == 0 ? OneOf({"17", "-2.5", "300", "", "NA"})
                                                     : OneOf({"ID", "Id", "OR", "#red", "a, b",
                                                              "13\" nail", "", "NA"}));
      }
    }
    // A title over a single column of text cannot be told from its header, so there are two.
    if (rows_.back().back().empty()) rows_.back().back() = "NA";
  }

  std::string Save() {
    const std::string separator = OneOf({",", ";", "\t", "|"});
    const std::string end = OneOf({"\n", "\r\n", "\r"});
    const std::string trailing = OneOf({"", "", separator});
    const bool indexed = Below(5) == 0;
    const auto line = [&](std::vector<std::string> cells, const std::string& index) {
      for (std::string& cell : cells) cell = CsvCell(cell);
      return (indexed ? index + separator : "") + absl::StrJoin(cells, separator);
    };
    std::vector<std::string> header = names_;
    if (Below(5) == 0) header.pop_back();
    std::string text = OneOf({"", "", "\ufeff"}) +
                       OneOf({"", "", "", "Report" + end, "Report, final" + end + end,
                              "# made by a script" + end, "Report" + separator + separator + end});
    text += line(header, "") + OneOf({"", trailing}) + end + OneOf({"", "", end});
    for (size_t row = 0; row < rows_.size(); ++row) {
      absl::StrAppend(&text, line(rows_[row], absl::StrCat(row)), trailing, end);
      if (Below(30) == 0) absl::StrAppend(&text, line(header, ""), trailing, end);
    }
    return Below(10) == 0 ? Packed({{"a", text}}, archive_write_add_filter_gzip) : text;
  }

  void Check(const Sheet& sheet) const {
    std::set<std::string> secrets;
    for (const auto& row : rows_) secrets.insert(row.begin(), row.end());
    for (const std::string& name : sheet.schema.names())
      EXPECT_FALSE(secrets.contains(name)) << name;
    EXPECT_EQ(sheet.lines.size(), rows_.size());
  }

 private:
  size_t Below(size_t count) { return engine_() % count; }
  std::string OneOf(const std::vector<std::string>& all) { return all[Below(all.size())]; }

  std::mt19937& engine_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> rows_;
};

TEST(Layout, NoSavedTablePublishesARowOrMiscountsThem) {
  std::mt19937 engine(1);
  int read = 0;
  for (int i = 0; i < 20'000 && !testing::Test::HasFailure(); ++i) {
    SavedTable table(engine);
    const std::string file = table.Save();
    const absl::StatusOr<Sheet> sheet = ReadSheet(file, {.id_column = i % 2 == 0 ? "id" : ""});
    if (!sheet.ok()) continue;
    SCOPED_TRACE(absl::StrCat(i, "\n", file));
    table.Check(*sheet);
    ++read;
  }
  EXPECT_GT(read, 10'000);  // Refusing them all would pass too.
}

}  // namespace
}  // namespace holdout
