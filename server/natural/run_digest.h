// What tells a repeat of a run from another run with the same request id.

#pragma once

#include <optional>
#include <string>

#include "holdout/v1/run.pb.h"
#include "server/access/upload.h"

namespace holdout {

std::string RunDigest(const v1::HostedAnalyst& analyst, const std::optional<Upload>& upload);

}  // namespace holdout
