#include "tests/support/postgres.h"

#include <netinet/in.h>
#include <pwd.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "absl/strings/str_cat.h"

namespace holdout {
namespace {

std::string FreePort() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(address);
  auto* general = reinterpret_cast<sockaddr*>(&address);
  const bool bound = bind(probe, general, size) == 0 && getsockname(probe, general, &size) == 0;
  close(probe);
  return bound ? absl::StrCat(ntohs(address.sin_port))
               : throw std::runtime_error("No port is free.");
}

}  // namespace

Postgres::Postgres()
    : port_(FreePort()), url_(absl::StrCat("postgresql://test@127.0.0.1:", port_, "/postgres")) {
  // It refuses to run as root.
  const passwd* user = geteuid() == 0 ? getpwnam("postgres") : nullptr;
  if ((user != nullptr && chown(folder_.Path("").c_str(), user->pw_uid, user->pw_gid) != 0) ||
      !Run("initdb", "-D data -U test -A trust -E UTF8 --locale=C --no-sync")) {
    throw std::runtime_error("initdb failed: " + ReadFile(folder_.Path("out")));
  }
  Start();
}

Postgres::~Postgres() { Stop(); }

std::string Postgres::NewUrl() {
  const std::string schema = absl::StrCat("s", ++schemas_);
  if (!Run("psql", absl::StrCat(url_, " -c 'CREATE SCHEMA ", schema, "'")))
    throw std::runtime_error(ReadFile(folder_.Path("out")));
  return absl::StrCat(url_, "?options=-csearch_path%3D", schema);
}

void Postgres::Stop() const { Run("pg_ctl", "-D data -m immediate stop"); }

void Postgres::Start() const {
  if (Run("pg_ctl",
          absl::StrCat(R"(-D data -l log -o "-h 127.0.0.1 -k '' -p )", port_, R"(" start)")))
    return;
  throw std::runtime_error("PostgreSQL did not start: " + ReadFile(folder_.Path("log")));
}

std::string Postgres::Dump() const {
  return Run("pg_dump", url_) ? ReadFile(folder_.Path("out"))
                              : throw std::runtime_error("pg_dump failed.");
}

bool Postgres::Run(const std::string& program, const std::string& arguments) const {
  const char* as_user =
      geteuid() == 0 ? "setpriv --reuid=postgres --regid=postgres --clear-groups " : "";
  return std::system(absl::StrCat("cd '", folder_.Path(""), "' && ", as_user,
                                  HOLDOUT_POSTGRES_BIN "/", program, " ", arguments, " >out 2>&1")
                         .c_str()) == 0;
}

}  // namespace holdout
