#pragma once

#include <string>

#include "tests/support/files.h"

namespace holdout {

// A real PostgreSQL server in a temporary folder, on a free port of loopback.
class Postgres {
 public:
  Postgres();
  ~Postgres();

  // The URL of a new, empty schema.
  std::string NewUrl();

  // As a crash would. A later start takes the same port.
  void Stop() const;
  void Start() const;

  // All that pg_dump writes.
  std::string Dump() const;

 private:
  bool Run(const std::string& program, const std::string& arguments) const;

  TempFolder folder_;
  std::string port_;
  std::string url_;
  int schemas_ = 0;
};

}  // namespace holdout
