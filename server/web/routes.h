// Every route of the page's API. The tests check each against every role.

#pragma once

#include <array>

namespace holdout {

struct Route {
  const char* name;
  const char* method;
  const char*
      leaf;  // After /api/competitions/NAME/. If it is empty, the path is /api/competitions.
};

inline constexpr auto kRoutes = std::to_array<Route>({
    {"ListCompetitions", "GET", ""},
    {"GetLeaderboard", "GET", "leaderboard"},
    {"ListSubmissions", "GET", "submissions"},
    {"GetSample", "GET", "sample"},
    {"Submit", "POST", "submissions"},
    {"ChooseFinals", "PUT", "finals"},
});

}  // namespace holdout
