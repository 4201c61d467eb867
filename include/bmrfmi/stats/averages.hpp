#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace bmrfmi {

inline double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// R's default: interpolated between the two nearest values. `values` must not be empty.
inline double quantile(std::vector<double> values, double probability) {
  const double position = probability * static_cast<double>(values.size() - 1);
  const auto rank = static_cast<std::ptrdiff_t>(position);
  const auto below = values.begin() + rank;
  std::nth_element(values.begin(), below, values.end());
  const double fraction = position - static_cast<double>(rank);
  return fraction == 0 ? *below : *below + fraction * (*std::min_element(below + 1, values.end()) - *below);
}

}  // namespace bmrfmi
