// Several programs as one, with less work. No value changes by a bit.

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/query/program.h"

namespace holdout {

// Sharing keeps values alive, so it is for programs of no more than this many instructions in all.
inline constexpr size_t kMostShared = 2048;

struct Merged {
  Program program;
  std::vector<size_t> results;  // The instruction that is each program's value.
};

// Computes a repeated subexpression once, and folds a product into the one sum that reads it. The
// second factor of such a product is never a constant.
Merged Merge(std::span<const Program* const> programs);

// How many instructions and results read each instruction.
std::vector<size_t> CountReaders(const Merged& merged);

}  // namespace holdout
