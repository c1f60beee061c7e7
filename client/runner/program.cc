#include "client/runner/program.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/cli/terminal.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

constexpr size_t kMostLog = 1'000'000;

struct Pipe {
  Pipe() = default;
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    Close(0);
    Close(1);
  }

  // Any user may open it again, as a package does that writes to /dev/stderr.
  bool Open() { return pipe2(ends.data(), O_CLOEXEC) == 0 && fchmod(ends[0], 0666) == 0; }
  void Close(int end) {
    if (ends[end] >= 0) close(std::exchange(ends[end], -1));
  }

  std::array<int, 2> ends = {-1, -1};
};

pid_t Spawn(const Launch& launch, const std::array<int, 3>& streams) {
  std::vector<char*> command;
  for (const std::string& word : launch.command) command.push_back(const_cast<char*>(word.c_str()));
  command.push_back(nullptr);
  std::vector<char*> environment;
  for (char** each = environ; launch.inherits_environment && *each != nullptr; ++each) {
    if (!absl::StartsWith(*each, "HOLDOUT_")) environment.push_back(*each);
  }
  environment.push_back(nullptr);
  const std::string complaint = "It cannot be started. Is it installed, on Linux 5.9 or later?";
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child != 0) return child;
  constexpr int kCloseRange = 436;  // On every architecture. Older C libraries have no name for it.
  bool ready = setsid() >= 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent;
  for (int i = 0; i < 3; ++i) ready = ready && dup2(streams[i], i) == i;
  if (ready && syscall(kCloseRange, 3, ~0U, 0) == 0 && signal(SIGPIPE, SIG_DFL) != SIG_ERR)
    execvpe(command[0], command.data(), environment.data());
  _exit(write(STDERR_FILENO, complaint.data(), complaint.size()) < 0 ? 126 : 127);
}

std::string EndOfLog(absl::string_view log) {
  std::string text = PrintableLines(log.substr(log.size() - std::min(log.size(), kMostLog)));
  if (log.size() <= kMostLog && text.size() <= kMostLog) return text;
  size_t start = text.size() - std::min(text.size(), kMostLog);
  while ((text[start] & 0xc0) == 0x80) ++start;  // It must not be inside a character.
  return "[The start of the log was cut.]\n" + text.substr(start);
}

}  // namespace

absl::StatusOr<Exit> RunProgram(const Launch& launch) {
  Pipe input;
  Pipe output;
  Pipe log;
  if (!input.Open() || !output.Open() || !log.Open() ||
      write(input.ends[1], launch.input.data(), launch.input.size()) != std::ssize(launch.input))
    return absl::InternalError(absl::StrCat("Cannot make a pipe: ", std::strerror(errno), "."));
  input.Close(1);
  const pid_t child =
      Spawn(launch, {input.ends[0], (launch.output.empty() ? log : output).ends[1], log.ends[1]});
  if (child < 0)
    return absl::InternalError(absl::StrCat("Cannot start a process: ", std::strerror(errno), "."));
  output.Close(1);
  log.Close(1);

  Exit exit;
  std::ofstream saved;
  if (!launch.output.empty()) saved.open(launch.output, std::ios::binary);
  int64_t written = 0;
  std::array<pollfd, 2> open = {{{output.ends[0], POLLIN, 0}, {log.ends[0], POLLIN, 0}}};
  std::string buffer(65'536, '\0');
  for (absl::Time next_look = absl::Now();;) {
    const bool closed = open[0].fd < 0 && open[1].fd < 0;
    const bool quiet = poll(open.data(), open.size(), closed ? 1 : 10) <= 0;
    for (size_t i = 0; !quiet && i < open.size(); ++i) {
      if (open[i].revents == 0) continue;
      const ssize_t size = read(open[i].fd, buffer.data(), buffer.size());
      if (size <= 0) {
        open[i].fd = -1;
      } else if (i == 0) {
        exit.wrote_too_much = (written += size) > launch.most_output;
        saved.write(buffer.data(), size);
      } else {
        exit.log.append(buffer, 0, size);
        if (exit.log.size() > 2 * kMostLog) exit.log.erase(0, kMostLog);
      }
    }
    // Once it has ended, it is reaped only when its pipes are empty, so that its id stays its own.
    siginfo_t ending = {};
    if (quiet && waitid(P_PID, child, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        ending.si_pid != 0 && poll(open.data(), open.size(), 0) <= 0) {
      exit.status = ending.si_status + (ending.si_code == CLD_EXITED ? 0 : 128);
      break;
    }
    if (exit.wrote_too_much) break;
    if (!launch.goes_on || absl::Now() < next_look) continue;
    if (!launch.goes_on(child)) break;
    next_look = absl::Now() + absl::Milliseconds(9);
  }
  kill(-child, SIGKILL);
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  exit.log = EndOfLog(exit.log);
  if (!launch.output.empty() && !saved.flush())
    return absl::InternalError("Cannot write " + launch.output.string() + ".");
  return exit;
}

absl::StatusOr<std::string> OutputOf(const Launch& launch) {
  ASSIGN_OR_RETURN(Exit exit, RunProgram(launch));
  if (exit.status == 0) return std::move(exit.log);
  return absl::InternalError(
      absl::StrCat(launch.command[0], " failed: ", absl::StripAsciiWhitespace(exit.log)));
}

}  // namespace holdout::cli
