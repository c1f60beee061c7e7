#include "server/monitor/log.h"

#include <nlohmann/json.hpp>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace holdout {
namespace {

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  return std::array{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                    spdlog::level::err}
      .at(static_cast<size_t>(level));
}

spdlog::logger& Logger() {
  static spdlog::logger* const logger = [] {
    auto* made = new spdlog::logger("holdoutd", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)",
                      spdlog::pattern_time_type::utc);
    return made;
  }();
  return *logger;
}

}  // namespace

void SetLogLevel(LogLevel least) { Logger().set_level(ToSpdlog(least)); }

void Log(LogLevel level, absl::string_view message, std::initializer_list<LogField> fields) {
  if (!Logger().should_log(ToSpdlog(level))) return;
  nlohmann::ordered_json line = {{"message", std::string(message)}};
  for (const LogField& field : fields) {
    if (const auto* text = std::get_if<absl::string_view>(&field.second)) {
      line[field.first] = std::string(*text);
    } else {
      line[field.first] = std::get<double>(field.second);
    }
  }
  Logger().log(ToSpdlog(level),
               line.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace).substr(1));
}

}  // namespace holdout
