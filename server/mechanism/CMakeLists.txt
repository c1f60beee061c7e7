file(GLOB mechanisms CONFIGURE_DEPENDS mechanisms/*.cc)
holdout_library(mechanism
  SOURCES advice.cc cells.cc check.cc cost.cc model.cc noise.cc plan.cc ranking.cc registry.cc
          resolve.cc width.cc wins.cc ${mechanisms}
  PUBLIC absl::flat_hash_map absl::synchronization holdout_base holdout_privacy
  PRIVATE nlohmann_json::nlohmann_json)
