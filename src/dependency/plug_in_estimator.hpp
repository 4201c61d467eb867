#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "bmrfmi/core/portable_math.hpp"
#include "bmrfmi/dependency/profiles.hpp"

namespace bmrfmi {

/// With f(c) = c log c, n MI = f(n) + sum f(cell counts) - sum f(x's bin counts) - sum f(y's bin counts).
/// f is rounded to a multiple of 2^-18, which makes every sum exact in any order and moves MI by under 3e-6.
class PlugInEstimator {
 public:
  /// The difference of two successive terms fits in three bytes.
  static constexpr double fixed_point_one = 0x1p18;

  explicit PlugInEstimator(const Profiles& profiles)
      : profiles_(profiles),
        scale_(1 / (fixed_point_one * static_cast<double>(profiles.samples))),
        terms_(1) {
    for (std::size_t count = 1; count <= std::max<std::size_t>(profiles.samples, 16); ++count) {
      const auto c = static_cast<double>(count);
      terms_.push_back(std::rint(c * portable_log(c) * fixed_point_one));
    }
  }

  /// f(count), a whole number.
  double term(std::size_t count) const { return terms_[count]; }

  double sum_of_terms(std::span<const std::uint32_t> counts) const {
    double sum = 0;
    for (const std::uint32_t count : counts) sum += terms_[count];
    return sum;
  }

  std::vector<std::uint32_t> bin_sizes(GeneId gene) const {
    std::vector<std::uint32_t> sizes(profiles_.bin_count);
    for (const std::uint8_t bin : profiles_.bin_row(gene)) ++sizes[bin];
    return sizes;
  }

  float estimate(double cells, double x_bins, double y_bins) const {
    return std::max(static_cast<float>((terms_[profiles_.samples] + cells - x_bins - y_bins) * scale_), 0.0F);
  }

 private:
  const Profiles& profiles_;
  double scale_;
  std::vector<double> terms_;
};

}  // namespace bmrfmi
