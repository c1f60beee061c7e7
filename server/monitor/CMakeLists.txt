holdout_library(monitor
  SOURCES log.cc metrics.cc
  PUBLIC absl::status absl::strings
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::prometheus spdlog::spdlog)
