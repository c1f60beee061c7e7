#include "server/query/cell_kernels.h"

#include <limits>

#include "server/privacy/grid.h"

// Highway includes this file again for each instruction set, and picks one at run time.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/query/cell_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace holdout::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, 8>;
using Words = hn::CappedTag<uint32_t, 16>;

template <bool kBins>
HWY_INLINE void FollowAxisBy(const double* column, std::span<const double> values, double* cells) {
  const Doubles d;
  const size_t lanes = hn::Lanes(d);
  const auto nowhere = hn::Set(d, std::numeric_limits<double>::quiet_NaN());
  const auto places = hn::Set(d, static_cast<double>(values.size() + (kBins ? 1 : 0)));
  for (size_t row = 0; row < kBlockRows; row += 4 * lanes) {
    const auto load = [&](size_t i) HWY_ATTR { return hn::LoadU(d, column + row + i * lanes); };
    const auto start = [&](auto x) HWY_ATTR {
      return kBins ? hn::IfThenZeroElse(hn::Eq(x, x), nowhere) : nowhere;
    };
    const auto x0 = load(0), x1 = load(1), x2 = load(2),
               x3 = load(3);  // NOLINT(readability-isolate-declaration)
    auto p0 = start(x0), p1 = start(x1), p2 = start(x2),
         p3 = start(x3);  // NOLINT(readability-isolate-declaration)
    auto place = hn::Set(d, kBins ? 1 : 0);
    for (const double each : values) {
      const auto value = hn::Set(d, each);
      const auto follow = [&](auto x, auto before) HWY_ATTR {
        return hn::IfThenElse(kBins ? hn::Ge(x, value) : hn::Eq(x, value), place, before);
      };
      p0 = follow(x0, p0);
      p1 = follow(x1, p1);
      p2 = follow(x2, p2);
      p3 = follow(x3, p3);
      place = hn::Add(place, hn::Set(d, 1));
    }
    const auto add = [&](size_t i, auto found) HWY_ATTR {
      double* at = cells + row + i * lanes;
      hn::StoreU(hn::Add(hn::Mul(hn::LoadU(d, at), places), found), d, at);
    };
    add(0, p0);
    add(1, p1);
    add(2, p2);
    add(3, p3);
  }
}

void FollowAnyAxis(const double* column, std::span<const double> values, bool bins, double* cells) {
  bins ? FollowAxisBy<true>(column, values, cells) : FollowAxisBy<false>(column, values, cells);
}

void SettleBlock(Operand counts, double rest, double none, double* cells) {
  const Doubles d;
  for (size_t row = 0; row < kBlockRows; row += hn::Lanes(d)) {
    const auto cell = hn::LoadU(d, cells + row);
    const auto does_count =
        hn::Gt(hn::Abs(hn::LoadU(d, counts.values + (row & counts.mask))), hn::Zero(d));
    hn::StoreU(
        hn::IfThenElse(does_count, hn::IfThenElse(hn::Eq(cell, cell), cell, hn::Set(d, rest)),
                       hn::Set(d, none)),
        d, cells + row);
  }
}

void RoundBlock(Operand values, double low, double scale, size_t block, Planes& batch) {
  const Doubles d;
  const hn::Rebind<int32_t, Doubles> narrow;
  for (size_t row = 0; row < kBlockRows; row += hn::Lanes(d)) {
    const auto scaled =
        hn::Mul(hn::Sub(hn::LoadU(d, values.values + (row & values.mask)), hn::Set(d, low)),
                hn::Set(d, scale));
    const auto within =
        hn::Min(hn::IfThenElseZero(hn::Gt(scaled, hn::Zero(d)), scaled), hn::Set(d, kGrid));
    const size_t at = block * kBlockRows + row;
    hn::StoreU(hn::DemoteTo(narrow, hn::Round(within)), narrow,
               reinterpret_cast<int32_t*>(&batch[at / kPlaneWords].words[at % kPlaneWords]));
  }
}

// One step of transposing a square of 32 by 32 bits, in every lane at once.
template <int kShift>
HWY_INLINE void SwapBits(uint32_t mask, Planes& batch) {
  const Words d;
  for (size_t k = 0; k < batch.size(); ++k) {
    for (size_t i = 0; (k & kShift) == 0 && i < kPlaneWords; i += hn::Lanes(d)) {
      const auto first = hn::Load(d, &batch[k].words[i]);
      const auto second = hn::Load(d, &batch[k + kShift].words[i]);
      const auto differ = hn::And(hn::Xor(hn::ShiftRight<kShift>(first), second), hn::Set(d, mask));
      hn::Store(hn::Xor(first, hn::ShiftLeft<kShift>(differ)), d, &batch[k].words[i]);
      hn::Store(hn::Xor(second, differ), d, &batch[k + kShift].words[i]);
    }
  }
}

void TransposeBatch(Planes& batch) {
  SwapBits<16>(0x0000ffff, batch);
  SwapBits<8>(0x00ff00ff, batch);
  SwapBits<4>(0x0f0f0f0f, batch);
  SwapBits<2>(0x33333333, batch);
  SwapBits<1>(0x55555555, batch);
}

void SpellMasks(std::span<const Plane> planes, Plane* masks) {
  const Words d;
  masks[0].words.fill(~uint32_t{0});
  for (size_t bit = 0; bit < planes.size(); ++bit) {
    for (size_t mask = 0, known = size_t{1} << bit; mask < known; ++mask) {
      for (size_t i = 0; i < kPlaneWords; i += hn::Lanes(d)) {
        const auto so_far = hn::Load(d, &masks[mask].words[i]);
        const auto set = hn::Load(d, &planes[bit].words[i]);
        hn::Store(hn::And(set, so_far), d, &masks[mask + known].words[i]);
        hn::Store(hn::AndNot(set, so_far), d, &masks[mask].words[i]);
      }
    }
  }
}

// Of the bits that both have. Adding them up as a circuit would leaves a quarter to be counted.
HWY_INLINE int64_t BitsInBoth(const Plane& first, const Plane& second) {
  const hn::CappedTag<uint64_t, 4> d;
  auto ones = hn::Zero(d);
  auto twos = hn::Zero(d);
  auto fours = hn::Zero(d);
  // Adds two bits to `sum`, and returns what they carry.
  const auto carry = [](auto& sum, auto a, auto b) HWY_ATTR {
    const auto odd = hn::Xor(a, b);
    const auto carried = hn::Or(hn::And(a, b), hn::And(odd, sum));
    sum = hn::Xor(odd, sum);
    return carried;
  };
  const auto* a = reinterpret_cast<const uint64_t*>(first.words.data());
  const auto* b = reinterpret_cast<const uint64_t*>(second.words.data());
  const size_t lanes = hn::Lanes(d);
  for (size_t i = 0; i < kPlaneWords / 2; i += 4 * lanes) {
    const auto both = [&](size_t k) HWY_ATTR {
      return hn::And(hn::Load(d, a + i + k * lanes), hn::Load(d, b + i + k * lanes));
    };
    const auto low = carry(ones, both(0), both(1));
    const auto high = carry(ones, both(2), both(3));
    fours = hn::Add(fours, hn::PopulationCount(carry(twos, low, high)));
  }
  const auto all =
      hn::Add(hn::Add(hn::ShiftLeft<2>(fours), hn::ShiftLeft<1>(hn::PopulationCount(twos))),
              hn::PopulationCount(ones));
  return static_cast<int64_t>(hn::GetLane(hn::SumOfLanes(d, all)));
}

void CountInMasks(std::span<const Plane> highs, std::span<const Plane> lows, const Plane& plane,
                  int64_t weight, std::span<int64_t> sums) {
  const Words d;
  Plane both;
  for (size_t cell = 0; cell < sums.size(); ++cell) {
    const size_t low = cell & (lows.size() - 1);
    for (size_t i = 0; low == 0 && i < kPlaneWords; i += hn::Lanes(d))
      hn::Store(
          hn::And(hn::Load(d, &highs[cell / lows.size()].words[i]), hn::Load(d, &plane.words[i])),
          d, &both.words[i]);
    sums[cell] += weight * BitsInBoth(both, lows[low]);
  }
}

}  // namespace holdout::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace holdout {

HWY_EXPORT(FollowAnyAxis);
HWY_EXPORT(SettleBlock);
HWY_EXPORT(RoundBlock);
HWY_EXPORT(TransposeBatch);
HWY_EXPORT(SpellMasks);
HWY_EXPORT(CountInMasks);

void FollowAxis(const double* column, std::span<const double> values, bool bins, double* cells) {
  HWY_DYNAMIC_DISPATCH(FollowAnyAxis)(column, values, bins, cells);
}

void SettleCells(Operand counts, double rest, double none, double* cells) {
  HWY_DYNAMIC_DISPATCH(SettleBlock)(counts, rest, none, cells);
}

void ToWords(Operand values, double low, double scale, size_t block, Planes& batch) {
  HWY_DYNAMIC_DISPATCH(RoundBlock)(values, low, scale, block, batch);
}

void Transpose(Planes& batch) { HWY_DYNAMIC_DISPATCH(TransposeBatch)(batch); }

void MasksOf(std::span<const Plane> planes, Plane* masks) {
  HWY_DYNAMIC_DISPATCH(SpellMasks)(planes, masks);
}

void CountRows(std::span<const Plane> highs, std::span<const Plane> lows, const Plane& plane,
               int64_t weight, std::span<int64_t> sums) {
  HWY_DYNAMIC_DISPATCH(CountInMasks)(highs, lows, plane, weight, sums);
}

}  // namespace holdout
#endif
