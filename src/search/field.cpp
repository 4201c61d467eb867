#include "bmrfmi/search/field.hpp"

#include <array>
#include <bit>
#include <cstdint>

#include "bmrfmi/search/subnetwork.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/field.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bmrfmi::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t block = Subnetwork::block;
constexpr hn::CappedTag<float, block> lanes;
/// Rounding can keep a residual above a tiny limit for ever.
constexpr int most_sweeps = 200;

struct Arrays {
  const float* HWY_RESTRICT z;
  const float* HWY_RESTRICT inverse_root;
  float* HWY_RESTRICT potential;
  float* HWY_RESTRICT outflow;
};

/// A bit for each of up to 64 slots from `start` whose residual is too large. The residual, b - f - smoothing
/// s, is compared after multiplying by inverse_root: that needs no square root, and is zero in a free slot.
HWY_INLINE std::uint64_t unsettled(const Arrays& field, const Relaxation& r, std::size_t start) {
  std::uint64_t slots = 0;
  for (std::size_t i = start; i < HWY_MIN(start + 64, r.used_width); i += hn::Lanes(lanes)) {
    const auto scale = hn::Load(lanes, field.inverse_root + i);
    const auto b = hn::Add(hn::Load(lanes, field.z + i), hn::Set(lanes, r.shift));
    const auto pull =
        hn::Mul(hn::Mul(hn::Load(lanes, field.outflow + i), scale), hn::Set(lanes, r.smoothing));
    const auto residual = hn::Sub(hn::Mul(hn::Sub(b, pull), scale), hn::Load(lanes, field.potential + i));
    const auto limit = hn::Mul(hn::Mul(scale, scale), hn::Set(lanes, r.largest_squared_residual));
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(lanes, hn::Gt(hn::Mul(residual, residual), limit), bits.data());
    slots |= static_cast<std::uint64_t>(bits[0] | (bits[1] << 8U)) << (i - start);
  }
  return slots;
}

HWY_INLINE void relax_slot(const Arrays& field, const Relaxation& r, std::size_t slot) {
  const float scale = field.inverse_root[slot];
  const float free_change = r.step * ((field.z[slot] + r.shift) * scale - field.potential[slot]);
  const float change = free_change - field.outflow[slot] * (r.step * r.smoothing * scale * scale);
  field.potential[slot] += change;
  const float* row = r.laplacian + slot * r.row_width;
  for (std::size_t start = 0; start < r.used_width; start += block) {
    for (std::size_t lane = 0; lane < block; lane += hn::Lanes(lanes)) {
      const std::size_t i = start + lane;
      const auto extra = hn::Mul(hn::Load(lanes, row + i), hn::Set(lanes, change));
      hn::Store(hn::Add(hn::Load(lanes, field.outflow + i), extra), lanes, field.outflow + i);
    }
  }
}

/// Every instruction set adds the same 16 partial sums in the same order.
HWY_INLINE FlowSums sum_flows(const Arrays& field, std::size_t used_width) {
  alignas(64) std::array<std::array<float, block>, 4> partial;
  for (std::size_t lane = 0; lane < block; lane += hn::Lanes(lanes)) {
    auto z_flow = hn::Zero(lanes);
    auto flow = z_flow;
    auto flow_squared = z_flow;
    auto dissipation = z_flow;
    for (std::size_t i = lane; i < used_width; i += block) {
      const auto outflow = hn::Load(lanes, field.outflow + i);
      const auto scaled = hn::Mul(outflow, hn::Load(lanes, field.inverse_root + i));
      z_flow = hn::Add(z_flow, hn::Mul(scaled, hn::Load(lanes, field.z + i)));
      flow = hn::Add(flow, scaled);
      flow_squared = hn::Add(flow_squared, hn::Mul(scaled, scaled));
      dissipation = hn::Add(dissipation, hn::Mul(outflow, hn::Load(lanes, field.potential + i)));
    }
    hn::Store(z_flow, lanes, &partial[0][lane]);
    hn::Store(flow, lanes, &partial[1][lane]);
    hn::Store(flow_squared, lanes, &partial[2][lane]);
    hn::Store(dissipation, lanes, &partial[3][lane]);
  }
  const auto total = [](const std::array<float, block>& p) HWY_ATTR {
    std::array<float, 4> quarter{};
    for (std::size_t i = 0; i < 4; ++i) quarter[i] = (p[i] + p[i + 8]) + (p[i + 4] + p[i + 12]);
    return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
  };
  return {total(partial[0]), total(partial[1]), total(partial[2]), total(partial[3])};
}

}  // namespace

FlowSums relax_field(Field& vectors, const Relaxation& settings) {
  const Arrays field{vectors.z.data(), vectors.inverse_root.data(), vectors.potential.data(),
                     vectors.outflow.data()};
  const Relaxation r = settings;
  bool has_moved = true;
  for (int sweep = 0; has_moved && sweep < most_sweeps; ++sweep) {
    has_moved = false;
    for (std::size_t start = 0; start < r.used_width; start += 64) {
      for (std::uint64_t slots = unsettled(field, r, start); slots != 0; slots &= slots - 1) {
        relax_slot(field, r, start + std::countr_zero(slots));
        has_moved = true;
      }
    }
  }
  return sum_flows(field, r.used_width);
}

}  // namespace bmrfmi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bmrfmi {

HWY_EXPORT(relax_field);

FlowSums relax(Field& field, const Relaxation& relaxation) {
  return HWY_DYNAMIC_DISPATCH(relax_field)(field, relaxation);
}

}  // namespace bmrfmi
#endif
