// Values as people type them.

#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "holdout/client.h"
#include "server/metric/metric.h"

namespace holdout::cli {

// "GAUSSIAN" for MECHANISM_GAUSSIAN.
std::string ShortName(const google::protobuf::EnumDescriptor& type, int number);

// INVALID_ARGUMENT: "--flag takes what, not 'value'."
absl::Status BadValue(const std::string& flag, absl::string_view what, const std::string& value);

// "LOW:HIGH", as --range takes it.
absl::StatusOr<Expression::Range> ParseRange(const std::string& text);

// The value of an enum that is typed as `word`, such as "truncated-gaussian".
absl::StatusOr<int> ParseChoice(const std::string& flag,
                                const google::protobuf::EnumDescriptor& type,
                                const std::string& word);

// How a value is typed, and all of them between bars.
std::string ChoiceName(const google::protobuf::EnumDescriptor& type, int number);
std::string Choices(const google::protobuf::EnumDescriptor& type);

// The metrics that a command serves, between bars.
std::string MetricChoices(bool (*serves)(const Metric&));

}  // namespace holdout::cli
