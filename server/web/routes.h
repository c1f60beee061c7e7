// Every route of the pages' API. docs/competitions.md lists them, and the tests try each with every
// role.

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/web/http.h"

namespace holdout {

class ApiCall;

// The host's routes are on the admin port alone, and the others on the public one.
enum class Audience { kAnyone, kTeam, kHost };

struct Route {
  const char* name;
  Audience audience;
  const char* method;
  std::string path;  // A "*" stands for the name of a competition or a benchmark.
  absl::StatusOr<HttpResponse> (*answer)(ApiCall& call);
};

const std::vector<Route>& Routes();

}  // namespace holdout
