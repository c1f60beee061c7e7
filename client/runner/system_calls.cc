#include "client/runner/system_calls.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace holdout::cli {
namespace {

// On any other, every call is denied, and the runner's test of its sandbox fails.
#ifdef __aarch64__
constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#endif

sock_filter Step(uint16_t code, uint32_t operand) { return {code, 0, 0, operand}; }
sock_filter Load(size_t offset) {
  return Step(BPF_LD | BPF_W | BPF_ABS, static_cast<uint32_t>(offset));
}
// Skips so many steps unless what was loaded is `value`.
sock_filter Unless(uint32_t value, uint8_t skipped) {
  return {BPF_JMP | BPF_JEQ | BPF_K, 0, skipped, value};
}

}  // namespace

std::string SystemCallFilter() {
  const sock_filter deny = Step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS);
  const sock_filter allow = Step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  // Another architecture, x32 among them, numbers its calls in its own way.
  std::vector<sock_filter> steps = {Load(offsetof(seccomp_data, arch)),
                                    Unless(kArchitecture, 1),
                                    Step(BPF_JMP | BPF_JA, 1),
                                    deny,
                                    Load(offsetof(seccomp_data, nr)),
                                    {BPF_JMP | BPF_JGE | BPF_K, 0, 1, 0x40000000},
                                    deny};
  constexpr int kIoUringSetup = 425;
  constexpr int kClone3 = 435;
  constexpr int kMemfdSecret = 447;
  for (const int call :
       {// These hold memory that belongs to no process, and so would not be counted.
        SYS_memfd_create, kMemfdSecret, SYS_shmget, SYS_msgget, SYS_semget, kIoUringSetup,
        // A user's keys would outlive the run.
        SYS_add_key, SYS_keyctl, SYS_request_key,
        // A namespace of its own would let it mount more. The C library then uses clone.
        SYS_unshare, kClone3,
        // No model needs these.
        SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_ptrace})
    steps.insert(steps.end(), {Unless(call, 1), deny});
  const auto deny_flags = [&](int call, size_t argument, uint32_t flags) {
    steps.insert(steps.end(),
                 {Unless(call, 5), Load(offsetof(seccomp_data, args) + 8 * argument),
                  Step(BPF_ALU | BPF_AND | BPF_K, flags), Unless(flags, 1), deny, allow});
  };
  deny_flags(SYS_clone, 0, CLONE_NEWUSER);
  // It leads to a virtual machine's host, whatever the network's namespace.
  deny_flags(SYS_socket, 0, AF_VSOCK);
  deny_flags(SYS_mmap, 3, MAP_SHARED | MAP_ANONYMOUS);
  steps.push_back(allow);
  return {reinterpret_cast<const char*>(steps.data()), steps.size() * sizeof(sock_filter)};
}

}  // namespace holdout::cli
