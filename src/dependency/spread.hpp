#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

namespace bmrfmi {

struct Spread {
  double mean = 0;
  /// With the number of values as divisor.
  double deviation = 0;

  /// Values this close differ only by the rounding errors of a normalisation, and count as equal.
  double tie_gap() const { return 1e-10 * deviation; }
};

inline bool varies(std::span<const double> values) {
  return std::adjacent_find(values.begin(), values.end(), std::not_equal_to<>()) != values.end();
}

inline Spread spread_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / count)};
}

}  // namespace bmrfmi
