// The default engine, which shows a package this machine's own programs and Python.

#include <sys/statvfs.h>
#include <unistd.h>

#include <fstream>
#include <set>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/runner/engine.h"
#include "client/runner/system_calls.h"
#include "server/base/status.h"

namespace holdout::cli {
namespace {

constexpr const char* kMarker = "/.holdout-sandbox";
// A link to the interpreter may lie where the sandbox cannot see, so this follows it.
constexpr const char* kWhereIsPython =
    "import os, site, sys; p = sys.executable; "
    "print(p if p.startswith(sys.prefix + '/bin/') else os.path.realpath(p), "
    "sys.prefix, sys.base_prefix, "
    "site.getusersitepackages() if site.ENABLE_USER_SITE else '', sep='\\n')";

// In bytes, the sum of those lines of a file in /proc.
int64_t SumOfFields(const Path& file, const std::set<std::string>& fields) {
  std::ifstream lines(file);
  int64_t sum = 0;
  for (std::string line; std::getline(lines, line);) {
    std::string field;
    int64_t kilobytes = 0;
    if (std::istringstream(line) >> field >> kilobytes && fields.contains(field))
      sum += 1024 * kilobytes;
  }
  return sum;
}

// Of all that a sandbox's processes and files hold. `exactly` counts a page once however many
// processes share it, which takes longer.
int64_t MemoryOfSandbox(pid_t outer, bool exactly) {
  std::string first;
  std::ifstream(absl::StrCat("/proc/", outer, "/task/", outer, "/children")) >> first;
  const std::string root = "/proc/" + first + "/root";
  if (first.empty() || access((root + kMarker).c_str(), F_OK) != 0)
    return 0;  // It is still being set up.
  int64_t bytes = 0;
  for (const char* scratch : {"/tmp", "/dev/shm"}) {
    struct statvfs disk = {};
    if (statvfs((root + scratch).c_str(), &disk) == 0)
      bytes += static_cast<int64_t>((disk.f_blocks - disk.f_bfree) * disk.f_frsize +
                                    (disk.f_files - disk.f_ffree) * 1024);
  }
  std::error_code gone;
  const std::filesystem::directory_iterator end;
  for (std::filesystem::directory_iterator process(root + "/proc", gone); process != end;
       process.increment(gone)) {
    if (!absl::ascii_isdigit(process->path().filename().string()[0])) continue;
    // Its first thread may have ended, and then reports nothing.
    for (std::filesystem::directory_iterator thread(process->path() / "task", gone); thread != end;
         thread.increment(gone)) {
      const int64_t tables = SumOfFields(thread->path() / "status", {"VmPTE:"});
      if (tables == 0) continue;
      const int64_t share =
          exactly ? SumOfFields(thread->path() / "smaps_rollup", {"Pss_Anon:", "SwapPss:"}) : 0;
      bytes +=
          tables +
          (share > 0 ? share : SumOfFields(thread->path() / "status", {"RssAnon:", "VmSwap:"}));
      break;
    }
  }
  return bytes;
}

class Bubblewrap final : public Engine {
 public:
  Bubblewrap(std::string python, Words environment)
      : python_(std::move(python)), environment_(std::move(environment)) {}

  absl::StatusOr<SandboxEnding> Run(const SandboxJob& job) const override {
    // No limit on processes binds root, and so root hands the package to another user.
    const bool as_root = geteuid() == 0;
    const std::string scratch = absl::StrCat(ScratchBytes(job.limits));
    // choom has the kernel kill the package first, should the machine run out of memory.
    const Words command =
        Words{"bwrap",         "--die-with-parent",
              "--new-session", "--unshare-ipc",
              "--unshare-pid", "--unshare-net",
              "--unshare-uts", "--unshare-cgroup-try",
              "--hostname",    "sandbox",
              "--cap-drop",    "ALL",
              "--seccomp",     "0"} +
        (as_root ? Words{"--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"}
                 : Words{"--unshare-user"}) +
        // /dev/full reads as zeros too, but cannot be mapped as memory that no process owns.
        Words{"--proc", "/proc", "--dev", "/dev", "--dev-bind", "/dev/full", "/dev/zero"} +
        Words{"--perms", "1777", "--size", scratch, "--tmpfs", "/tmp",
              "--perms", "1777", "--size", scratch, "--tmpfs", "/dev/shm"} +
        environment_ +
        Words{"--ro-bind", job.package,    "/package", "--ro-bind",    job.input, "/input", "--dir",
              kMarker,     "--remount-ro", "/dev",     "--remount-ro", "/",       "--"} +
        (as_root ? Words{"setpriv", "--reuid", SandboxUser(), "--regid", SandboxUser(),
                         "--clear-groups", "--inh-caps=-all"}
                 : Words{}) +
        Words{"choom",
              "-n",
              "1000",
              "--",
              "prlimit",
              "--nofile=1024",
              absl::StrCat("--nproc=", job.limits.run_processes())} +
        InsideTheSandbox(job);
    // For an instant, a process that starts another is counted twice.
    int times_over = 0;
    return Supervise(
        job, {command, SystemCallFilter(), /*inherits_environment=*/false}, [&](pid_t outer) {
          const int64_t most = job.limits.run_memory();
          times_over = MemoryOfSandbox(outer, false) > most && MemoryOfSandbox(outer, true) > most
                           ? times_over + 1
                           : 0;
          return times_over > 1;
        });
  }

  std::string python() const override { return python_; }

 private:
  std::string python_;
  Words environment_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Engine>> MakeBubblewrap(const EngineOptions& options) {
  ASSIGN_OR_RETURN(const std::string found, OutputOf({{options.python, "-c", kWhereIsPython}}));
  const Words lines = absl::StrSplit(found, '\n');
  if (lines.size() < 5) return Invalid("%s is no Python.", options.python);
  const std::string& python = lines[lines.size() - 5];
  const std::string& user_packages = lines[lines.size() - 2];
  // Only these parts of an environment, since a project or a home may lie beside them.
  std::set<std::string> shown = {
      "/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"};
  for (const std::string& prefix : {lines[lines.size() - 4], lines[lines.size() - 3]}) {
    for (const char* part : {"/bin", "/lib", "/lib64", "/pyvenv.cfg"}) {
      if (!(prefix + "/").starts_with("/usr/")) shown.insert(prefix + part);
    }
  }
  Words words = {"--setenv", "PATH",
                 Path(python).parent_path().string() + ":/usr/local/bin:/usr/bin:/bin"};
  if (!user_packages.empty()) {
    shown.insert(user_packages);
    words = words + Words{"--setenv", "PYTHONPATH", user_packages};
  }
  for (const std::string& folder : options.mounts) {
    if (!std::filesystem::exists(folder)) return Invalid("There is no %s to mount.", folder);
    std::error_code unreadable;
    for (std::filesystem::recursive_directory_iterator each(folder, unreadable), end; each != end;
         each.increment(unreadable)) {
      if (each->is_socket(unreadable) || each->is_fifo(unreadable))
        return Invalid(
            "%s is a socket or a pipe, through which a package could send the features out.",
            each->path().string());
    }
    shown.insert(std::filesystem::absolute(folder).lexically_normal());
  }
  for (const std::string& path : shown) {
    // bubblewrap would make the folders above it so that only their owner can enter them.
    if (std::filesystem::exists(path))
      words = words + Words{"--dir", Path(path).parent_path(), "--ro-bind", path, path};
  }
  return std::make_unique<Bubblewrap>(python, words + options.flags);
}

}  // namespace holdout::cli
