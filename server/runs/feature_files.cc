#include "server/runs/feature_files.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <regex>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "server/guard/owner_views.h"
#include "server/store/format.h"
#include "server/system/crypto.h"
#include "server/table/join.h"
#include "server/table/text.h"
#include "server/table/unpack.h"
#include "server/testset/agreement.h"
#include "server/testset/packages.h"
#include "server/testset/predictions.h"
#include "server/wire/csv.h"
#include "server/wire/file_options.h"

namespace holdout {
namespace {

constexpr int64_t kMaxTableBytes = int64_t{2} << 30;
constexpr int64_t kMaxSampleBytes = int64_t{64} << 20;
constexpr size_t kRowsSearchedForTargets = 20'000;
constexpr size_t kMadeUpRows = 12;

absl::Status Named(const v1::FileOptions& file, const absl::Status& status) {
  if (!absl::IsInvalidArgument(status)) return status;
  return Invalid("%s: %s", file.name().empty() ? "The file" : Excerpt(file.name(), 100),
                 status.message());
}

// The name of the first file in an archive that starts so, or "" if it is no archive.
std::string FirstMember(absl::string_view head) {
  std::string first;
  ForEachFileIn("/", PiecesOf(head), [&](const std::string& path, const Pieces& /*content*/) {
    first = path.substr(path.rfind('/') + 1);
    return absl::CancelledError();
  }).IgnoreError();
  return first;
}

absl::StatusOr<TextColumn> IdsInArchive(const Pieces& bytes, const v1::Features& features) {
  TextColumn ids;
  RETURN_IF_ERROR(UnpackFeatures(bytes, [&](const std::string& name, const Pieces& /*content*/) {
    ids.Add(features.ids_have_extensions() ? name : WithoutExtension(name));
    return absl::OkStatus();
  }));
  return ids;
}

absl::StatusOr<Ids> SortedIds(const TextColumn& ids) {
  RowOrder order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](size_t a, size_t b) { return IdBefore(ids[a], ids[b]); });
  for (size_t i = 0; i < order.size(); ++i) {
    if (ids[order[i]].empty() || (i > 0 && ids[order[i]] == ids[order[i - 1]]))
      return Invalid("the id %s is empty or appears twice.", Quoted(ids[order[i]]));
  }
  return Ids(Gather(ids, order));
}

absl::Status RequireAFileForEachId(const Pieces& bytes, const v1::Features& features,
                                   const Ids& ids) {
  ASSIGN_OR_RETURN(const TextColumn named, IdsInArchive(bytes, features));
  std::vector<bool> found(ids.all().size());
  Examples extra;
  Examples missing;
  const RowOrder rows = ids.FindAll(named);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] == Ids::kNoRow || found[rows[i]]) {
      extra.Add([&] { return Quoted(named[i]); });
    } else {
      found[rows[i]] = true;
    }
  }
  for (size_t row = 0; row < found.size(); ++row) {
    if (!found[row]) missing.Add([&] { return Quoted(ids.all()[row]); });
  }
  if (extra.empty() && missing.empty()) return absl::OkStatus();
  return Invalid("it must have just one file for each id, named as in 7.png.%s%s",
                 missing.empty() ? "" : " These ids have none: " + missing.ToString() + ".",
                 extra.empty() ? "" : " These are unknown or repeated: " + extra.ToString() + ".");
}

absl::StatusOr<Sheet> ReadTable(const Caller& owner, Pieces bytes, const v1::FileOptions& file,
                                const std::string& id_column, int64_t most_bytes) {
  RETURN_IF_ERROR(CheckFileSize(file.size(), most_bytes));
  ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(file, most_bytes));
  if (options.id_column.empty()) options.id_column = id_column;
  options.keep_cells = true;
  options.hold = owner.hold;
  ASSIGN_OR_RETURN(Sheet sheet, ReadSheet(std::move(bytes), options));
  if (sheet.schema.size() > 1) return sheet;
  return Invalid("%s has ids, but no column of features.", sheet.name);
}

std::vector<size_t> FeatureColumns(const Sheet& sheet) {
  std::vector<size_t> columns(sheet.schema.size());
  std::iota(columns.begin(), columns.end(), 0);
  std::erase(columns, sheet.id_column.value());
  return columns;
}

std::string HeaderLine(const Sheet& sheet, const std::string& id_column) {
  std::string line = CsvCell(id_column);
  for (const size_t column : FeatureColumns(sheet))
    absl::StrAppend(&line, ",", CsvCell(sheet.schema.names()[column]));
  return line + "\n";
}

// `sheet` and `ids` must outlive the result.
Pieces AsPlainCsv(const Sheet& sheet, const std::string& id_column, const TextColumn& ids,
                  RowOrder order) {
  return Preceded(
      HeaderLine(sheet, id_column), [&sheet, &ids, order = std::move(order),
                                     columns = FeatureColumns(sheet), row = size_t{0}]() mutable {
        std::string csv;
        for (; row < order.size() && csv.size() < kPartBytes; ++row)
          absl::StrAppend(&csv, CsvCell(ids[row]), CsvCells(sheet, columns, order[row]), "\n");
        return csv;
      });
}

// Of the cells, it keeps only how a column spells true and false.
std::string MadeUpSample(const Sheet& sheet, const std::string& id_column) {
  std::vector<std::vector<std::string>> choices;
  for (const size_t column : FeatureColumns(sheet)) {
    const ColumnType type = sheet.schema.type(column);
    auto& cells = choices.emplace_back(type == ColumnType::kText
                                           ? std::vector<std::string>{"a", "b", "c"}
                                           : std::vector<std::string>{"1", "2", "3", "4", "5"});
    if (type != ColumnType::kBoolean) continue;
    cells = {"false", "true"};
    for (size_t row = 0; row < sheet.lines.size(); ++row) {
      if (const double value = sheet.columns[column][row]; !std::isnan(value))
        cells[value != 0 ? 1 : 0] = CsvCell(sheet.cells[column][row]);
    }
  }
  std::string csv = HeaderLine(sheet, id_column);
  for (size_t row = 0; row < kMadeUpRows; ++row) {
    absl::StrAppend(&csv, row + 1);
    for (size_t i = 0; i < choices.size(); ++i)
      absl::StrAppend(&csv, ",", choices[i][(row + i) % choices[i].size()]);
    csv += "\n";
  }
  return csv;
}

absl::Status RefuseTargets(const Sheet& sheet, const RowOrder& order,
                           const std::vector<std::string>& names, const Column& targets) {
  for (const size_t column : FeatureColumns(sheet)) {
    const std::string& name = sheet.schema.names()[column];
    std::vector<std::pair<double, double>> pairs;
    for (size_t row = 0; row < order.size(); row += order.size() / kRowsSearchedForTargets + 1) {
      const double value = sheet.columns[column][order[row]];
      if (!std::isnan(value) && !std::isnan(targets[row])) pairs.emplace_back(value, targets[row]);
    }
    const Agreement agreement = AgreementOf(pairs);
    // Among many columns and few rows, one may agree by chance.
    if ((agreement.kappa > 0.95 && agreement.evidence > 4 + std::log(sheet.schema.size())) ||
        absl::c_any_of(names, [&](const std::string& target) {
          return absl::EqualsIgnoreCase(name, target);
        })) {
      return Invalid(
          "Column %s of %s looks like the target, and a package could copy it. Remove that column. "
          "If it is a real feature, pass ⟦data_checked⟧.",
          Backquoted(name), sheet.name);
    }
  }
  return absl::OkStatus();
}

// Visits each row of a stored table, or a digest of each file of an archive.
absl::Status ForEachItem(const Pieces& bytes, const v1::Features& features,
                         absl::FunctionRef<void(absl::string_view)> visit) {
  if (features.is_archive()) {
    return UnpackFeatures(bytes, [&](const std::string& name, const Pieces& content) {
      ASSIGN_OR_RETURN(const std::string head, Evenly(content, kPartBytes)());
      visit(Digest(name + head));
      return absl::OkStatus();
    });
  }
  std::string rest;
  for (bool is_header = true;;) {
    ASSIGN_OR_RETURN(const std::string piece, bytes());
    if (piece.empty()) return absl::OkStatus();
    rest += piece;
    const size_t end = rest.rfind('\n') + 1;
    for (const absl::string_view line :
         absl::StrSplit(absl::string_view(rest).substr(0, end), '\n', absl::SkipEmpty())) {
      if (!std::exchange(is_header, false)) visit(line);
    }
    rest.erase(0, end);
  }
}

}  // namespace

absl::StatusOr<std::string> ReadFeatures(const Context& context, const Caller& owner,
                                         const TestSet& set, const v1::SetFeaturesRequest& request,
                                         Pieces bytes, Draft& draft, v1::Features& features) {
  ASSIGN_OR_RETURN(const auto rows, set.Rows(context));
  ASSIGN_OR_RETURN(std::string head, Collect(bytes, size_t{2} << 20));
  const std::string first = FirstMember(head);
  bytes = Preceded(std::move(head), std::move(bytes));
  static const std::regex table(R"(.*\.([ct]sv|txt|jsonl?))", std::regex::icase);
  features.set_ids_have_extensions(rows->ids->Find(first).has_value());
  features.set_is_archive(!first.empty() && (features.ids_have_extensions() ||
                                             rows->ids->Find(WithoutExtension(first)) ||
                                             !std::regex_match(first, table)));
  if (features.is_archive()) {
    RETURN_IF_ERROR(draft.AddWhileReading(bytes, [&](const Pieces& content) {
      return Named(request.file(), RequireAFileForEachId(content, features, *rows->ids));
    }));
    return "";
  }
  ASSIGN_OR_RETURN(const Sheet sheet, ReadTable(owner, std::move(bytes), request.file(),
                                                rows->id_column, kMaxTableBytes));
  std::vector<std::string> problems;
  Facts facts;
  const RowOrder order = MatchRows(sheet, *rows->ids, problems, facts);
  if (!problems.empty())
    return Because(kWrongRows, facts,
                   Invalid("%s: %s.", sheet.name, absl::StrJoin(problems, "; ")));
  if (!request.data_checked()) {
    ASSIGN_OR_RETURN(const Table* targets, SolutionForTheOwner(owner, *rows));
    RETURN_IF_ERROR(RefuseTargets(sheet, order, set.facts().targets, targets->columns.at(0)));
  }
  RETURN_IF_ERROR(draft.AddBytes(AsPlainCsv(sheet, rows->id_column, rows->ids->all(), order)));
  return MadeUpSample(sheet, rows->id_column);
}

absl::StatusOr<std::string> ReadSample(const Context& context, const Caller& owner,
                                       const TestSet& set, const v1::FileOptions& options,
                                       const Pieces& bytes) {
  RETURN_IF_ERROR(owner.hold(4 * std::min(options.size(), kMaxSampleBytes)));
  ASSIGN_OR_RETURN(std::string sample, Collect(bytes, kMaxSampleBytes + 1));
  RETURN_IF_ERROR(CheckFileSize(std::ssize(sample), kMaxSampleBytes));
  if (set.features().is_archive()) {
    if (FirstMember(sample).empty())
      return Invalid("The features are an archive of files, and so their sample must be one too.");
    ASSIGN_OR_RETURN(const TextColumn ids, IdsInArchive(PiecesOf(sample), set.features()));
    RETURN_IF_ERROR(Named(options, SortedIds(ids).status()));
  } else {
    ASSIGN_OR_RETURN(const auto rows, set.Rows(context));
    ASSIGN_OR_RETURN(const Sheet sheet, ReadTable(owner, OnePiece(std::move(sample)), options,
                                                  rows->id_column, kMaxSampleBytes));
    const absl::StatusOr<Ids> ids = SortedIds(sheet.ids);
    RETURN_IF_ERROR(Named(options, ids.status()));
    std::vector<std::string> problems;
    Facts facts;
    ASSIGN_OR_RETURN(sample, Collect(AsPlainCsv(sheet, rows->id_column, ids->all(),
                                                MatchRows(sheet, *ids, problems, facts))));
    ASSIGN_OR_RETURN(const std::string header, HeaderOf(context, set, set.features().file()));
    if (!absl::StartsWith(sample, header)) {
      return Invalid("%s must have the columns of the features and no others, in their order: %s.",
                     sheet.name, Excerpt(Trim(header), 1000));
    }
  }
  absl::flat_hash_set<std::string> items;
  RETURN_IF_ERROR(ForEachItem(PiecesOf(sample), set.features(),
                              [&](absl::string_view item) { items.emplace(item); }));
  const size_t all = items.size();
  RETURN_IF_ERROR(ForEachItem(StoredFile(context.store, set.id(), set.features().file()),
                              set.features(), [&](absl::string_view item) { items.erase(item); }));
  if (2 * items.size() < all)
    return Invalid(
        "Most of the sample's rows are secret ones, and every submitter can read a sample. Take it "
        "from the training rows.");
  return sample;
}

absl::StatusOr<std::string> HeaderOf(const Context& context, const TestSet& set, int64_t file) {
  ASSIGN_OR_RETURN(const std::string first, StoredFile(context.store, set.id(), file)());
  return first.substr(0, first.find('\n') + 1);
}

absl::StatusOr<Ids> IdsOfTheSample(const Context& context, const TestSet& set,
                                   const std::string& id_column) {
  Pieces sample = StoredFile(context.store, set.id(), set.features().sample_file());
  if (set.features().is_archive()) {
    ASSIGN_OR_RETURN(const TextColumn ids, IdsInArchive(sample, set.features()));
    return SortedIds(ids);
  }
  ASSIGN_OR_RETURN(
      const Sheet sheet,
      ReadSheet(std::move(sample),
                {.id_column = id_column, .separator = ',', .header_line = 1, .all_numbers = true}));
  return SortedIds(sheet.ids);
}

}  // namespace holdout
