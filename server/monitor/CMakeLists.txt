holdout_library(monitor
  SOURCES log.cc metrics.cc
  PUBLIC holdout_base absl::time
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::prometheus spdlog::spdlog)
