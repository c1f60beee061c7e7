// What a mechanism remembers between answers. Each defines a struct of its own, with a `kVersion`
// that it raises whenever the struct changes. A migration of the store then rewrites the old ones.

#pragma once

#include <nlohmann/json.hpp>

#include "absl/status/statusor.h"
#include "server/mechanism/mechanism.h"

namespace holdout {

template <typename Message>
State SaveState(const Message& message) {
  State state = {Message::kVersion};
  nlohmann::json::to_cbor(message, state.bytes);
  return state;
}

template <typename Message>
absl::StatusOr<Message> LoadState(const State& state) {
  if (state.version == Message::kVersion)
    return nlohmann::json::from_cbor(state.bytes).get<Message>();
  return absl::DataLossError("The server's store holds a state that its mechanism cannot read.");
}

}  // namespace holdout
