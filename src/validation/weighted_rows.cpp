#include "bmrfmi/validation/weighted_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "validation/weighted_rows.cpp"
#include <hwy/foreach_target.h>
// Must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bmrfmi::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Each lane is a sum of its own, so the vector width does not change the result.
void add_rows(std::span<const float> weights, const float* rows, std::size_t stride, std::span<float> sum) {
  const hn::CappedTag<float, row_block / 4> tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t start = 0; start < sum.size(); start += 4 * lanes) {
    float* target = &sum[start];
    auto first = hn::LoadU(tag, target);
    auto second = hn::LoadU(tag, target + lanes);
    auto third = hn::LoadU(tag, target + 2 * lanes);
    auto fourth = hn::LoadU(tag, target + 3 * lanes);
    for (std::size_t row = 0; row < weights.size(); ++row) {
      const auto weight = hn::Set(tag, weights[row]);
      const float* source = rows + row * stride + start;
      first = hn::Add(first, hn::Mul(weight, hn::LoadU(tag, source)));
      second = hn::Add(second, hn::Mul(weight, hn::LoadU(tag, source + lanes)));
      third = hn::Add(third, hn::Mul(weight, hn::LoadU(tag, source + 2 * lanes)));
      fourth = hn::Add(fourth, hn::Mul(weight, hn::LoadU(tag, source + 3 * lanes)));
    }
    hn::StoreU(first, tag, target);
    hn::StoreU(second, tag, target + lanes);
    hn::StoreU(third, tag, target + 2 * lanes);
    hn::StoreU(fourth, tag, target + 3 * lanes);
  }
}

}  // namespace bmrfmi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bmrfmi {

HWY_EXPORT(add_rows);

void add_weighted_rows(std::span<const float> weights, const float* rows, std::size_t stride,
                       std::span<float> sum) {
  HWY_DYNAMIC_DISPATCH(add_rows)(weights, rows, stride, sum);
}

}  // namespace bmrfmi
#endif
