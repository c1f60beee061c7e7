#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <filesystem>
#include <stdexcept>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "holdout/owner.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

// So that a sanitizer's finding in a server fails the test.
void CheckLog(const TempFolder& folder) {
  const std::string log = ReadFile(folder.Path("err"));
  if (absl::StrContains(log, "Sanitizer") || absl::StrContains(log, "runtime error:"))
    ADD_FAILURE() << log;
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

int Wait(pid_t pid) {
  int status = 0;
  waitpid(pid, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

std::string AddCustomersAndAnalyst(const Owner& owner, int64_t rows, const v1::Policy& policy) {
  v1::NewDataset dataset;
  dataset.set_name("customers");
  *dataset.mutable_policy() = policy;
  File file = File::FromBytes("customers.csv", CustomersCsv(rows));
  file.options.set_id_column("id");
  Must(owner.AddDataset(dataset, file));
  return Must(owner.AddAnalyst("team-a", "customers")).token();
}

}  // namespace

pid_t Spawn(const std::string& program, std::vector<std::string> arguments,
            std::vector<std::string> environment, const TempFolder& folder) {
  arguments.insert(arguments.begin(), program[0] == '/' ? program : HOLDOUT_BIN "/" + program);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, folder.Write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, 2, folder.Write("err", "").c_str(), O_WRONLY, 0);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, arguments[0].c_str(), &files, nullptr,
                                Pointers(arguments).data(), Pointers(environment).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::runtime_error("Cannot start " + arguments[0]);
  return pid;
}

Finished RunProgram(const std::string& program, const std::vector<std::string>& arguments,
                    const std::vector<std::string>& environment) {
  const TempFolder folder;
  const int exit_code = Wait(Spawn(program, arguments, environment, folder));
  CheckLog(folder);
  return {exit_code, ReadFile(folder.Path("out")), ReadFile(folder.Path("err"))};
}

Daemon::Daemon(const Daemon& other, const std::vector<std::string>& more_arguments) {
  std::filesystem::copy(other.state(), state());
  Start(more_arguments);
}

void Daemon::Start(const std::vector<std::string>& more_arguments) {
  std::vector<std::string> arguments = {"--state", state(), "--listen", address_};
  arguments.insert(arguments.end(), more_arguments.begin(), more_arguments.end());
  pid_ = Spawn("holdoutd", arguments, {}, folder_);
  while (waitpid(pid_, nullptr, WNOHANG) == 0) {
    const std::string out = ReadFile(folder_.Path("out"));
    const auto between = [&](const std::string& before, const std::string& after) {
      const size_t start = out.find(before);
      return start == std::string::npos
                 ? ""
                 : out.substr(start + before.size(),
                              out.find(after, start) - start - before.size());
    };
    if (absl::EndsWith(out, "\n")) {
      address_ = between("listening on ", "\n");
      page_ = between("page on ", "/\n");
      hosts_page_ = between("owner's page at ", "/\n");
      metrics_ = between("metrics on ", "/metrics");
      return;
    }
    absl::SleepFor(absl::Milliseconds(2));
  }
  pid_ = 0;
  throw std::runtime_error("holdoutd did not start: " + ReadFile(folder_.Path("err")));
}

int Daemon::Stop(int signal) {
  if (pid_ == 0) return -1;
  Signal(signal);
  const int exit_code = Wait(std::exchange(pid_, 0));
  CheckLog(folder_);
  return exit_code;
}

Finished Daemon::Maintain(std::vector<std::string> words) const {
  words.insert(words.end(), {"--state", state()});
  return RunProgram("holdoutd", words);
}

double Daemon::Memory(const std::string& field) const {
  const std::string status = ReadFile("/proc/" + std::to_string(pid_) + "/status");
  return 1024 * std::stod(status.substr(status.find(field + ":") + field.size() + 1));
}

std::string Daemon::owner_token() const {
  return std::string(absl::StripAsciiWhitespace(ReadFile(state() + "/owner.token")));
}

Client Daemon::Connect(const std::string& token) const {
  return Must(
      Client::Connect({.server = address_, .token = token, .retry_for = absl::Seconds(60)}));
}

Served::Served(int64_t rows, const v1::Policy& policy, const std::vector<std::string>& flags)
    : daemon(flags),
      owner(daemon.Connect(daemon.owner_token())),
      token(AddCustomersAndAnalyst(Owner(owner), rows, policy)),
      analyst(daemon.Connect(token)),
      session(Must(analyst.OpenSession("customers")).session_id()) {}

}  // namespace holdout
