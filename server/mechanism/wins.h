// Which models have been shown to beat which, and all that follows from that.

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace holdout {

// Of models that are numbered from 0.
class Wins {
 public:
  explicit Wins(size_t models)
      : models_(models), words_((models + 63) / 64), bits_(models * words_) {}

  bool Beats(size_t winner, size_t loser) const {
    return (bits_[winner * words_ + loser / 64] >> loser % 64 & 1) != 0;
  }

  size_t Bytes() const { return bits_.size() * sizeof(uint64_t); }
  // With every win that follows. It returns whether that is news. A win against one that is known,
  // which only a wrong reply can give, is left out.
  bool Add(size_t winner, size_t loser);

  // One win alone, for those of an order that is transitive already.
  void Set(size_t winner, size_t loser) {
    bits_[winner * words_ + loser / 64] |= uint64_t{1} << loser % 64;
  }

 private:
  size_t models_;
  size_t words_;
  std::vector<uint64_t> bits_;
};

}  // namespace holdout
