#pragma once

#include <google/protobuf/util/time_util.h>

#include <string>

#include "absl/time/time.h"

namespace holdout {

inline google::protobuf::Timestamp ToTimestamp(absl::Time time) {
  return google::protobuf::util::TimeUtil::MicrosecondsToTimestamp(absl::ToUnixMicros(time));
}

inline absl::Time FromTimestamp(const google::protobuf::Timestamp& time) {
  return absl::FromUnixSeconds(time.seconds()) + absl::Nanoseconds(time.nanos());
}

// "2026-01-31 00:00 UTC".
inline std::string Moment(absl::Time time, absl::TimeZone zone = absl::UTCTimeZone()) {
  // With the offset, a page can put it in its reader's zone.
  return absl::FormatTime(
      zone == absl::UTCTimeZone() ? "%Y-%m-%d %H:%M UTC" : "%Y-%m-%d %H:%M %Z (%Ez)", time, zone);
}

}  // namespace holdout
