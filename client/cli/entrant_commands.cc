// The commands with which a team joins a competition, and fetches what it offers.

#include <filesystem>
#include <fstream>
#include <set>

#include "absl/strings/str_replace.h"
#include "client/cli/describe.h"
#include "client/cli/invocation.h"
#include "client/cli/terminal.h"
#include "holdout/competitions.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

absl::Status Join(const Invocation& call) {
  return call.Show(
      Competitions(call.client()).Join(call.Text("NAME"), call.Text("TEAM"), call.Text("--code")),
      [&](const v1::Team& team) {
        return absl::StrCat(
            DescribeToken(team.name(), team.token()),
            "Next, run `holdout login` with it, and then: holdout competition download ",
            call.Text("NAME"), "\n");
      });
}

// So that no name leads out of its folder.
std::string AsFileName(const std::string& name) {
  const std::string plain = absl::StrReplaceAll(Printable(name), {{"/", "_"}, {"\\", "_"}});
  return (plain.empty() || plain[0] == '.' ? "_" + plain : plain).substr(0, 240);
}

// The file has its name only once it is whole. Until then it is hidden, as no saved file is.
absl::Status SaveFile(const Competitions& competitions, const v1::ReadFileRequest& request,
                      const std::filesystem::path& path, int64_t size) {
  const std::filesystem::path partial =
      path.parent_path() / ("." + path.filename().string() + ".partial");
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  std::ofstream out(partial, std::ios::binary);
  absl::Status status = competitions.ReadFile(request, [&](absl::string_view bytes) {
    out.write(bytes.data(), std::ssize(bytes));
    DrawProgress("of " + path.filename().string(), out.tellp(), size);
  });
  out.close();
  if (status.ok() && out) std::filesystem::rename(partial, path, error);
  if (!out || error) status.Update(Invalid("Cannot write %s.", path.string()));
  std::filesystem::remove(partial, error);
  return status;
}

absl::Status Download(const Invocation& call) {
  const Competitions competitions(call.client());
  v1::ReadFileRequest request;
  request.set_competition(call.Text("NAME"));
  const std::filesystem::path folder = call.Has("--to") ? call.Text("--to") : ".";
  v1::Competition saved;
  std::string text;
  const auto save = [&](const std::filesystem::path& path, int64_t size) {
    v1::DataFile& file = *saved.add_files();
    file.set_name(path.string());
    file.set_size(size);
    absl::StrAppend(&text, "Wrote ", path.string(), ".\n");
    return SaveFile(competitions, request, path, size);
  };
  if (!call.Has("--submissions")) {
    ASSIGN_OR_RETURN(const v1::Competition competition, competitions.Get(request.competition()));
    for (const v1::DataFile& file : competition.files()) {
      request.set_name(file.name());
      RETURN_IF_ERROR(save(folder / AsFileName(file.name()), file.size()));
    }
  } else {
    ASSIGN_OR_RETURN(const auto all, competitions.ListSubmissions(request.competition()));
    std::set<std::filesystem::path> taken;
    for (const v1::Submission& each : all.submissions()) {
      if (!each.has_file()) {
        absl::StrAppend(&text, "The file of submission ", each.number(), " of ", each.team(),
                        " was not kept.\n");
        continue;
      }
      request.set_team(each.team());
      request.set_submission(each.number());
      std::filesystem::path path =
          (all.team().empty() ? folder / AsFileName(each.team()) : folder) /
          AsFileName(absl::StrCat(each.number(), "-", each.file_name()));
      while (!taken.insert(path).second) path += "_";
      RETURN_IF_ERROR(save(path, each.file().size()));
    }
  }
  saved.set_name(request.competition());
  call.Print(saved, text.empty() ? "There is no file to download.\n" : text);
  return absl::OkStatus();
}

absl::Status ListChanges(const Invocation& call) {
  return call.ShowAll(Competitions(call.client()).ListChanges(call.Text("NAME")),
                      &v1::ListChangesResponse::mutable_changes,
                      [](const std::vector<v1::Change>& changes) {
                        Rows rows = {{"TIME", "CHANGE"}};
                        for (const v1::Change& change : changes)
                          rows.push_back({TimeCell(change.time()), change.text()});
                        return Tabulate(rows);
                      });
}

}  // namespace

std::vector<Command> EntrantCommands() {
  const Parameter name = Argument("NAME", "The competition");
  return {
      {"join",
       "Add your team with the owner's code, and print its token this once. It needs no token",
       "holdout competition join churn Otters --code spring-2030",
       {name,
        Argument("TEAM", "Your team's name"),
        {"--code", "CODE", "The join code that the owner gave you", Parameter::kRequired}},
       Join},
      {"download",
       "Save its data files, or the files that were submitted",
       "holdout competition download churn --to data",
       {name,
        {"--to", "DIR", "The folder to save them in. Default: the working folder"},
        {"--submissions", "",
         "Your team's submitted files. The owner gets a folder for each team"}},
       Download},
      {"changes",
       "List what the owner has changed, and when",
       "holdout competition changes churn",
       {name},
       ListChanges},
  };
}

}  // namespace holdout::cli
