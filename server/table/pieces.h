#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "server/base/status.h"

namespace holdout {

// A file that need not fit in memory. Each call gives its next bytes, and "" from its end on.
using Pieces = std::function<absl::StatusOr<std::string>()>;

// `first`, unless it is empty, and then the rest.
inline Pieces Preceded(std::string first, Pieces rest) {
  return [first = std::move(first), rest = std::move(rest)]() mutable {
    return first.empty() ? rest() : std::exchange(first, {});
  };
}

inline Pieces OnePiece(std::string bytes) {
  return Preceded(std::move(bytes), [] { return std::string(); });
}

// The bytes must outlive the result.
inline Pieces PiecesOf(absl::string_view bytes) {
  return [bytes]() mutable {
    std::string piece(bytes.substr(0, size_t{1} << 20));
    bytes.remove_prefix(piece.size());
    return piece;
  };
}

// Pieces, joined until there are `enough` bytes or no more.
inline absl::StatusOr<std::string> Collect(const Pieces& pieces,
                                           size_t enough = std::string::npos) {
  std::string bytes;
  while (bytes.size() < enough) {
    ASSIGN_OR_RETURN(std::string piece, pieces());
    if (piece.empty()) break;
    bytes.empty() ? bytes = std::move(piece) : bytes += piece;
  }
  return bytes;
}

// Reads to the end, for what that does on the way.
inline absl::Status Drain(const Pieces& pieces) {
  while (true) {
    ASSIGN_OR_RETURN(const std::string piece, pieces());
    if (piece.empty()) return absl::OkStatus();
  }
}

// The same bytes in pieces of exactly `size`, but for a shorter one at the end.
inline Pieces Evenly(Pieces pieces, size_t size) {
  return [pieces = std::move(pieces), size,
          rest = std::string()]() mutable -> absl::StatusOr<std::string> {
    if (rest.size() < size) {
      ASSIGN_OR_RETURN(std::string more, Collect(pieces, size - rest.size()));
      rest.empty() ? rest = std::move(more) : rest += more;
    }
    std::string piece = std::exchange(rest, rest.substr(std::min(rest.size(), size)));
    piece.resize(std::min(piece.size(), size));
    return piece;
  };
}

}  // namespace holdout
