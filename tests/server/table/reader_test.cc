#include "server/table/reader.h"

#include <map>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "server/table/cells.h"
#include "server/table/text.h"
#include "tests/support/matchers.h"
#include "tests/support/packing.h"

namespace holdout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

constexpr const char* kClean =
    "n,price,member,city\n1,1234.5,true,Zürich\n2,-0.25,false,New York\n3,,true,Oslo\n";

std::string Edited(std::initializer_list<std::pair<absl::string_view, absl::string_view>> edits) {
  return absl::StrReplaceAll(kClean, edits);
}

// Everything that a query could tell about a file.
std::string ContentOf(const absl::StatusOr<Sheet>& sheet) {
  if (!sheet.ok()) return InFull(sheet.status());
  std::string content;
  for (size_t i = 0; i < sheet->columns.size(); ++i) {
    absl::StrAppendFormat(&content, "\n%s %d:", sheet->schema.names()[i], sheet->schema.type(i));
    for (const double value : sheet->columns[i]) absl::StrAppendFormat(&content, " %.17g", value);
  }
  return content;
}

std::string Content(const std::string& bytes, const ReadOptions& options = {}) {
  return ContentOf(ReadSheet(bytes, options));
}

// As a large upload is read, but with pieces and segments of a few bytes.
absl::StatusOr<Sheet> Streamed(const std::string& bytes, size_t segment_bytes) {
  size_t at = 0;
  return ReadSheet(
      [&] { return bytes.substr(std::min(std::exchange(at, at + 7), bytes.size()), 7); },
      {.segment_bytes = segment_bytes});
}

std::string Repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

std::string WarningsOf(const std::string& bytes) {
  return absl::StrJoin(Must(ReadSheet(bytes, {})).warnings, "\n");
}

// The clean file has no character past U+00FF.
std::string Widened(const std::string& before, const std::string& after) {
  std::string wide;
  for (const char c : Edited({{"ü", "\xfc"}})) wide.append(before).append(1, c).append(after);
  return wide;
}

TEST(Reader, ReadsNumbersBooleansTextAndMissingCells) {
  const Sheet sheet = Must(ReadSheet(kClean, {}));
  EXPECT_THAT(sheet.schema.names(), ElementsAre("n", "price", "member", "city"));
  EXPECT_EQ(sheet.schema.type(1), ColumnType::kNumber);
  EXPECT_EQ(sheet.schema.type(2), ColumnType::kBoolean);
  EXPECT_EQ(sheet.schema.type(3), ColumnType::kText);
  EXPECT_THAT(sheet.columns[1], ElementsAre(1234.5, -0.25, IsNan()));
  EXPECT_THAT(sheet.columns[2], ElementsAre(1, 0, 1));
  EXPECT_THAT(sheet.columns[3],
              ElementsAre(Fingerprint("Zürich"), Fingerprint("New York"), Fingerprint("Oslo")));
  EXPECT_THAT(sheet.warnings, testing::IsEmpty());
}

TEST(Reader, AFileAsPeopleSaveItGivesTheCleanResult) {
  const std::string clean = kClean;
  const std::string nul(1, '\0');
  const std::map<std::string, std::string> files = {
      {"Excel", "\xef\xbb\xbf" + Edited({{"\n", "\r\n"}, {"true", "TRUE"}, {"false", "FALSE"}})},
      {"old Mac", Edited({{"\n", "\r"}})},
      {"no last line end", clean.substr(0, clean.size() - 1)},
      {"tabs", Edited({{",", "\t"}})},
      {"bars", Edited({{",", "|"}})},
      {"spaces", Edited({{",", " , "}})},
      {"German Excel", Edited({{",", ";"}, {"1234.5", "1.234,5"}, {".", ","}, {"true", "WAHR"}})},
      {"French Excel", Edited({{",", ";"}, {"1234.5", "1\u202f234,5"}, {".", ","}})},
      {"Swiss Excel", Edited({{",", ";"}, {"1234.5", "1'234.5"}})},
      {"formatted", Edited({{"1234.5", "\"$1,234.50\""}, {"-0.25", "−25%"}})},
      {"exponents", Edited({{"1234.5", "+1.2345E+03"}, {"-0.25", "-2.5e-1"}})},
      {"quoted", "\"" + Edited({{",", "\",\""}, {"Oslo\n", "Oslo\""}, {"\n", "\"\n\""}})},
      {"separator line", "sep=;\n" + Edited({{",", ";"}})},
      {"title", "Customers, by city\n\n" + clean},
      {"padded title", "Customers,,,\n,,,\n" + clean},
      {"export details", "Exported,today\nBy,the shop\n\n" + clean},
      {"comments", "# made by a script, version 2\n" + clean},
      {"code fence", "```csv\n" + clean + "```\n"},
      {"blank rows", Edited({{"\n2", "\n\n  \n,,,\n2"}}) + "\n,,,\n"},
      {"trailing separator", Edited({{"\n", ",\n"}})},
      {"pandas index", "," + Edited({{"\n1", "\n0,1"}, {"\n2", "\n1,2"}, {"\n3", "\n2,3"}})},
      {"R write.table",
       "\"n\" \"price\" \"member\" \"city\"\n\"1\" 1 1234.5 TRUE \"Zürich\"\n"
       "\"2\" 2 -0.25 FALSE \"New York\"\n\"3\" 3 NA TRUE \"Oslo\"\n"},
      {"spreadsheet error", Edited({{"3,,", "3,#DIV/0!,"}})},
      {"decomposed accents", Edited({{"ü", "u\u0308"}})},
      {"Windows-1252", Widened("", "")},
      {"UTF-16", "\xff\xfe" + Widened("", nul)},
      {"UTF-16 with no mark", Widened(nul, "")},
      {"gzip", Packed({{"a", clean}}, archive_write_add_filter_gzip)},
      {"bzip2", Packed({{"a", clean}}, archive_write_add_filter_bzip2)},
      {"xz", Packed({{"a", clean}}, archive_write_add_filter_xz)},
      {"zstd", Packed({{"a", clean}}, archive_write_add_filter_zstd)},
      {"zip from macOS", Packed({{"data/a.csv", clean}, {"__MACOSX/data/._a.csv", "junk"}})},
  };
  for (const auto& file : files) EXPECT_EQ(Content(file.second), Content(clean)) << file.first;
}

TEST(Reader, RefusalsNameTheCause) {
  const std::string gzip = Packed({{"a", kClean}}, archive_write_add_filter_gzip);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "it is empty"},
      {"a,b\n", "a header but no rows"},
      {"a,b\n1,2\n3\n4,5,6\n7,8\n", "has 2 cells, but line 3 has 1, line 4 has 3"},
      {"a,b\n\"x\ny\",2\n3,4,5\n", "line 4 has 3"},
      {"id,p\n1,0,9\n2,0,2\n", "line 2 has 3"},
      {"a,b\nx,y,z\nu,v,w\n", "line 2 has 3"},
      {"patient\nSmith, John\nDoe, Jane\n", "line 2 has 2"},
      {"a,b\r\r\nx,y,z\r\r\nu,v,w\r\r\n", "line 3 has 3"},
      {"a,b\n\nx,y,1\nu,v,2\n", "line 3 has 3"},
      {"a,a\n1,2\n", "names the column `a` twice"},
      {"a,,c\n1,2,3\n", "column 2 has no name"},
      {"1,2\n3,4\n", "has the number '1' where a column's name should be"},
      {"Private,39\nPublic,50\n", "has the number '39'"},
      {"a,b\n1,\"open\n2,x\n", "on line 2 is never closed"},
      {"a,b\n1,\"5\" tall\n", "goes on after its closing quote"},
      {"a,b\n1,1\n2,about 2\n3,3\n", "column `b` holds numbers, but line 3 has 'about 2'"},
      {"a,b\nm,kg\n1,1\n2,2\n3,3\n", "line 2 has 'm'"},
      {"a,b\nx,1\ny,2\nTotal,3\n", "line 4 looks like a row of totals"},
      {"a;b\n1;1.234\n2;5\n", "'1.234' on line 2 could mark either decimals or thousands"},
      {"a;b\n1;0,5\n2;0.5\n3;0,7\n", "line 3 has '0.5'"},
      {std::string("\x89PNG\r\n\x1a\n\0\0\0", 11), "not a text file"},
      {"PAR1....PAR1", "a Parquet file"},
      {Packed({{"[Content_Types].xml", "x"}, {"xl/workbook.xml", "x"}}), "a spreadsheet workbook"},
      {Packed({{"a.csv", kClean}, {"b.csv", kClean}}), "holds 2 files ('a.csv', 'b.csv')"},
      {Packed({{"a", gzip}}, archive_write_add_filter_gzip), "compressed twice"},
      {gzip.substr(0, 40), "cannot be unpacked"},
  };
  for (const auto& each : cases) EXPECT_TRUE(IsInvalid(ReadSheet(each.first, {}), each.second));
}

TEST(Reader, LeavesAnAbsurdRunOfMarksAsItIs) {
  std::string text = "a\u0301";
  EXPECT_NE(NormalizeText(text), text);
  for (int i = 0; i < 100; ++i) text += "\u0323";
  EXPECT_EQ(NormalizeText(text), text);
}

TEST(Reader, AFileInSegmentsReadsAsItDoesWhole) {
  const std::string rows =
      Repeated("1.5,x,\r\n2,\"a,\n\"\"b\",\n\n,,\nNA,é€,\r", 150) + "3,y,true\n";
  std::string wide = "\xff\xfe";
  for (const char c : "a,b\n" + Repeated("1,x\n", 300)) wide.append({c, '\0'});
  for (const std::string& file :
       {"a,b,c\n" + rows, "a,b,c\n" + rows + "4\n", "a,b,c\n" + rows + "4,\"\n", wide,
        "a,b\n" + Repeated("1,x\n", 300) + "2,Z\xfcrich\n\x1a",
        "a;b\n" + Repeated("1;2\n", 300) + "1,5;2\n"}) {
    const absl::StatusOr<Sheet> whole = ReadSheet(file, {});
    for (size_t segment_bytes = 20; segment_bytes < 60; ++segment_bytes) {
      const absl::StatusOr<Sheet> streamed = Streamed(file, segment_bytes);
      ASSERT_EQ(ContentOf(streamed), ContentOf(whole)) << segment_bytes;
      if (whole.ok()) {
        EXPECT_EQ(streamed->warnings, whole->warnings);
      }
    }
  }
}

TEST(Reader, RefusesWhatItLearnsOnlyAfterTheTextIsGone) {
  const std::string numbers = "a\n" + Repeated("1\n", 600);
  EXPECT_TRUE(IsInvalid(Streamed(numbers + Repeated("x\n", 700), 50), "say which with --type"));
  EXPECT_TRUE(IsInvalid(Streamed("a\né\n" + Repeated("x\n", 600) + "\xfc\nx\nx\nx\n", 50),
                        "line 603 is not valid UTF-8"));
}

TEST(Reader, PartsThatAreReadInParallelKeepTheirLines) {
  const std::string rows = Repeated("0.123456789,1\r\n", 50'000);
  EXPECT_TRUE(IsInvalid(ReadSheet("a,b\n" + rows + "\nx,1\n" + rows, {}), "line 50003 has 'x'"));
  EXPECT_EQ(Must(ReadSheet("a,b\n" + rows + "\n" + rows, {})).lines[99'999], 100'002);
}

TEST(Reader, QuotedLineEndsSurviveWhereverThePartsAreCut) {
  const std::string plain = Repeated("\"some text\",1\n", 30'000);
  // Read from the middle, these cells look like rows, or like broken ones.
  for (const std::string inside : {"x,2\n", "\"\",\"\"\n"}) {
    const std::string cell = Repeated(inside, 100'000);
    const std::string head = absl::StrCat("a,b\n", plain, "\"", cell, "\",3\n", plain);
    const Sheet sheet =
        Must(ReadSheet(head, {.separator = ',', .header_line = 1, .keep_cells = true}));
    ASSERT_EQ(sheet.lines.size(), 60'001);
    EXPECT_EQ(sheet.columns[1][30'000], 3);
    EXPECT_TRUE(std::string(sheet.cells[0][30'000]) + "\n" ==
                absl::StrReplaceAll(cell, {{R"("")", R"(")"}}));
    EXPECT_EQ(sheet.lines[60'000], 160'002);
    EXPECT_TRUE(IsInvalid(ReadSheet(head + "\"open,1\n1,1\n", {}), "line 160003 is never closed"));
  }
}

TEST(Reader, StopsAtItsLimits) {
  const auto hold = [](int64_t bytes) {
    EXPECT_GE(bytes, 12 * sizeof(double));
    return absl::ResourceExhaustedError("No room.");
  };
  EXPECT_TRUE(Fails(ReadSheet(kClean, {.hold = hold}), Code::kResourceExhausted, "No room."));
  EXPECT_TRUE(IsInvalid(ReadSheet(kClean, {.max_cells = 11}), "limit of 11 cells"));
  EXPECT_TRUE(
      IsInvalid(ReadSheet("a\n1" + std::string(99, '\n'), {.max_rows = 50}), "more than 50 rows"));
  EXPECT_TRUE(
      IsInvalid(ReadSheet("a\nb\n" + std::string(2'000'000, 'x'), {}), "line 3 has a cell longer"));
  EXPECT_TRUE(IsInvalid(ReadSheet(kClean, {.max_rows = 2}), "more than 2 rows"));
  const std::string bomb =
      Packed({{"a", std::string(1'000'000, '1')}}, archive_write_add_filter_gzip);
  EXPECT_TRUE(IsInvalid(ReadSheet(bomb, {.max_bytes = 100'000}), "more than the limit"));
}

TEST(Reader, SaysWhatItAssumed) {
  EXPECT_THAT(WarningsOf("Title\n\na,b\n1,2\n"), HasSubstr("names were found on line 3"));
  EXPECT_THAT(WarningsOf(",a\n0,5\n1,6\n"), HasSubstr("dropped as a row index"));
  EXPECT_THAT(WarningsOf("a\nx\n?\n?\n"), HasSubstr("2 cells such as '?' in `a`"));
  EXPECT_THAT(WarningsOf("a\nZ\xfcrich\n"), HasSubstr("read as Windows-1252"));
  EXPECT_THAT(WarningsOf("a,b\n\"1,234\",1\n18,1\n"), HasSubstr("read as marking thousands"));
  EXPECT_THAT(WarningsOf("a\tb\n1,2\t1.234\n"), HasSubstr("'1.234' on line 2 was read as marking"));
  EXPECT_THAT(WarningsOf("a,b\n1,1\n,\n\n,\n1,1\n,\n"), HasSubstr("skipped 2 empty rows"));
  EXPECT_THAT(WarningsOf("a\n1\n2\n3\nx\ny\n"), HasSubstr("column `a` was read as text"));
}

TEST(Reader, OptionsOverrideWhatIsInferred) {
  EXPECT_EQ(Content("a;b\n1;1.234\n", {.decimal = DecimalMark::kComma}), Content("a,b\n1,1234\n"));
  EXPECT_EQ(Content("a,b\n1,-999\n2,5\n", {.missing = {"-999"}}), Content("a,b\n1,\n2,5\n"));
  EXPECT_EQ(Content("a:b\n1:2\n", {.separator = ':'}), Content("a,b\n1,2\n"));
  EXPECT_EQ(Content("x,y\na,b\n1,2\n", {.header_line = 2}), Content("a,b\n1,2\n"));
  EXPECT_EQ(Content("a\n\xc4\xe0\n", {.encoding = "windows-1251"}), Content("a\nДа\n"));
  EXPECT_EQ(Content("a\nyes\n0\n", {.types = {{"a", ColumnType::kBoolean}}}),
            Content("a\ntrue\nfalse\n"));
  EXPECT_THAT(Must(ReadSheet("zip\n007\n", {.types = {{"ZIP", ColumnType::kText}}})).columns[0],
              ElementsAre(Fingerprint("007")));
  EXPECT_THAT(Must(ReadSheet("country\nNA\n", {.default_missing = false})).columns[0],
              ElementsAre(Fingerprint("NA")));
}

TEST(Reader, RefusesOptionsThatDoNotFit) {
  EXPECT_TRUE(IsInvalid(ReadSheet(kClean, {.id_column = "prize"}), "Did you mean `price`?"));
  EXPECT_TRUE(IsInvalid(ReadSheet(kClean, {.types = {{"city", ColumnType::kNumber}}}),
                        "declared number, but line 2 has 'Zürich'"));
  EXPECT_TRUE(IsInvalid(ReadSheet(kClean, {.encoding = "/etc/passwd"}), "not a known encoding"));
  EXPECT_TRUE(IsInvalid(ReadSheet("a\nx\n\xfc\n", {.encoding = "utf-8"}), "line 3 is not valid"));
  EXPECT_TRUE(IsInvalid(ReadSheet(kClean, {.header_line = 9}), "no line 9"));
}

TEST(Reader, OneColumnKeepsItsMissingCells) {
  EXPECT_THAT(Must(ReadSheet("p\n0.5\n\"\"\n\n1\n", {})).columns[0], ElementsAre(0.5, IsNan(), 1));
}

TEST(Reader, QuotedCellsHoldSeparatorsQuotesAndLineEnds) {
  EXPECT_THAT(Must(ReadSheet("a,b\n\"x, \"\"y\"\"\r\nz\",1\n5\" nail,2\n", {})).columns[0],
              ElementsAre(Fingerprint("x, \"y\"\nz"), Fingerprint("5\" nail")));
}

TEST(Reader, NumbersKeepTheirExtremes) {
  EXPECT_THAT(Must(ReadSheet("x\n1e308\n-inf\nInfinity\nNaN\n1e999\n", {})).columns[0],
              ElementsAre(1e308, -INFINITY, INFINITY, IsNan(), INFINITY));
  for (const char* text : {"1,23", "1.2.3", "1 2", "0x10", "--1", "1e", "$", "2024-01-02", "5kg"}) {
    EXPECT_EQ(ParseNumber(text, DecimalMark::kPoint), std::nullopt) << text;
  }
}

// A space before each line end keeps it off the quicker way for lines of plain numbers.
TEST(Reader, LinesOfPlainNumbersReadAsAnyOthersDo) {
  const std::vector<std::string> cells = {"0",
                                          "1",
                                          "007",
                                          "-0",
                                          "-12",
                                          "1.5",
                                          "1.234",
                                          "1.2345",
                                          "1.234e5",
                                          "1.",
                                          "12e3",
                                          "-1e-3",
                                          "-999",
                                          "1e999",
                                          "1,5",
                                          "",
                                          "x",
                                          "1.0",
                                          "9007199254740993",
                                          "0.1234567891"};
  std::mt19937 engine(1);
  for (int i = 0; i < 3000; ++i) {
    const std::string separator = i % 2 == 0 ? "," : ";";
    const size_t kinds = 2 + engine() % (cells.size() - 1);
    std::string plain = "a" + separator + "b\n";
    for (int row = 0; row < 3; ++row) {
      absl::StrAppend(&plain, cells[engine() % kinds], separator, cells[engine() % kinds],
                      engine() % 2 == 0 ? "\n" : "\r\n");
    }
    const ReadOptions options = {.missing = {"-999"}};
    ASSERT_EQ(Content(plain, options),
              Content(absl::StrReplaceAll(plain, {{"\r\n", " \r\n"}, {"\n", " \n"}}), options))
        << plain;
  }
}

TEST(Reader, DamagedFilesGiveAnErrorOrAWholeTable) {
  std::mt19937 engine(1);
  const std::string noise = std::string(",;\t\"\r\n .-#`1e\xff\xfe") + '\0';
  for (int i = 0; i < 5000; ++i) {
    std::string bytes = std::string(kClean).substr(0, engine() % 100);
    for (int edit = 0; edit < 4; ++edit) {
      bytes.insert(engine() % (bytes.size() + 1), 1, noise[engine() % noise.size()]);
    }
    const absl::StatusOr<Sheet> sheet = ReadSheet(bytes, {});
    ASSERT_TRUE(sheet.ok() || IsInvalid(sheet, "The file: ")) << bytes;
    if (!sheet.ok()) continue;
    EXPECT_THAT(sheet->columns, testing::Each(testing::SizeIs(sheet->lines.size()))) << bytes;
  }
}

// Stores hold fingerprints. This is SipHash-2-4 of "a" under the zero key, with two bits forced.
TEST(Fingerprint, NeverChanges) {
  EXPECT_EQ(std::bit_cast<uint64_t>(Fingerprint("a")), 0xb6c20860cd93a249);
}

}  // namespace
}  // namespace holdout
