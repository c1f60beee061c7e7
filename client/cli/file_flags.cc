#include "client/cli/file_flags.h"

#include "absl/strings/str_format.h"
#include "client/cli/terminal.h"
#include "client/cli/values.h"

namespace holdout::cli {

Parameters FileFlags(const std::string& id_help) {
  return {
      {"--id", "COLUMN", id_help},
      {"--type", "COLUMN=TYPE",
       "Read a column as number, boolean or text, or give a dataset's a width such as float32",
       Parameter::kAny},
      {"--missing", "TEXT", "Also read this as a missing cell", Parameter::kAny},
      {"--no-default-missing", "", "Do not read NA, null, ? and the like as missing"},
      {"--separator", "CHAR", "The character between cells, or 'tab'. Default: detected"},
      {"--decimal", "CHAR", "The decimal mark, '.' or ','. Default: detected"},
      {"--encoding", "NAME",
       "The file's encoding, such as shift_jis. Default: Unicode, or else Windows-1252"},
      {"--header-line", "N", "The line of the column names. Default: detected"},
  };
}

absl::StatusOr<File> OpenFile(const Invocation& call, const std::string& path) {
  absl::StatusOr<File> file = File::Open(path);
  if (!file.ok()) return file;
  file->progress = [](int64_t sent, int64_t total) {
    DrawProgress(absl::StrFormat("of %.1f MB%s", static_cast<double>(total) / 1e6,
                                 sent == total ? ", the server is reading it" : ""),
                 sent, total);
  };
  v1::FileOptions& options = file->options;
  options.set_name(Printable(options.name()));
  RETURN_IF_ERROR(call.Fill(options, {"name"}));
  if (options.separator() == "tab" || options.separator() == "\\t") options.set_separator("\t");
  for (const std::string& declaration : call.Texts("--type")) {
    const size_t equals = declaration.rfind('=');
    if (equals == std::string::npos) return BadValue("--type", "COLUMN=TYPE", declaration);
    const std::string word = declaration.substr(equals + 1);
    const absl::StatusOr<int> type = ParseChoice("--type", *v1::ColumnType_descriptor(), word);
    const absl::StatusOr<int> width = ParseChoice("--type", *v1::ColumnWidth_descriptor(), word);
    if (!type.ok() && !width.ok())
      return BadValue("--type",
                      Choices(*v1::ColumnType_descriptor()) + ", or a width, " +
                          Choices(*v1::ColumnWidth_descriptor()),
                      word);
    v1::Column& column = *options.add_types();
    column.set_name(declaration.substr(0, equals));
    column.set_type(static_cast<v1::ColumnType>(type.value_or(0)));
    column.set_width(static_cast<v1::ColumnWidth>(width.value_or(0)));
  }
  return file;
}

Parameters RowFlags() {
  return {
      {"--independent-rows", "",
       "The rows are independent, although a column repeats as a person's id does"},
      {"--ordered-ids", "", "The order of the ids may tell of the rows, as in a series over time"}};
}

Parameters TestSetFlags() {
  return Parameters{
             {"--label", "TEXT",
              "The positive class of two, or each class in order, or '*' for all that the file has",
              Parameter::kAny},
             Choice("--match", Choices(*v1::Match_descriptor()),
                    "By value, 7 is the label 007, and by text it is not. Default: value"),
             {"--weight", "COLUMN", "The column that holds each row's weight"},
             {"--ignore", "COLUMN",
              "A column that is no weight and marks no split, although it looks so",
              Parameter::kAny}} +
         RowFlags();
}

Parameters OwnFileFlags() {
  return Parameters{{"--with", "FILE", "Your own columns, such as predictions, joined on id"}} +
         FileFlags("Your file's column of ids. Default: as in the dataset");
}

absl::StatusOr<std::optional<File>> OpenOwnFile(const Invocation& call) {
  if (call.Has("--with")) return OpenFile(call, call.Text("--with"));
  const Parameters flags = OwnFileFlags();
  if (const Parameter* flag = call.AnyOf(flags))
    return absl::InvalidArgumentError(flag->name + " says how to read a file, so it needs --with.");
  return std::nullopt;
}

}  // namespace holdout::cli
