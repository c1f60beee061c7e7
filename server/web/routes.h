// Every route of the page's API. The tests check each against every role.

#pragma once

#include <array>

namespace holdout {

struct Route {
  enum class Call {
    kListCompetitions,
    kGetLeaderboard,
    kListSubmissions,
    kGetSampleSubmission,
    kSubmit,
    kChooseFinals
  };

  Call call;
  const char* name;
  const char* method;
  const char* leaf;  // After kApiRoot/NAME/. If it is empty, the path is kApiRoot.
};

inline constexpr const char* kApiRoot = "/api/v1/competitions";

inline constexpr auto kRoutes = std::to_array<Route>({
    {Route::Call::kListCompetitions, "ListCompetitions", "GET", ""},
    {Route::Call::kGetLeaderboard, "GetLeaderboard", "GET", "leaderboard"},
    {Route::Call::kListSubmissions, "ListSubmissions", "GET", "submissions"},
    {Route::Call::kGetSampleSubmission, "GetSampleSubmission", "GET", "sample"},
    {Route::Call::kSubmit, "Submit", "POST", "submissions"},
    {Route::Call::kChooseFinals, "ChooseFinals", "PUT", "finals"},
});

}  // namespace holdout
