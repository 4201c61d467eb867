#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace bmrfmi {

struct RocPoint {
  double false_positive_rate = 0;
  double true_positive_rate = 0;
};

/// From (0, 0), one point for each distinct score, highest first. No score may be NaN.
std::vector<RocPoint> roc_curve(std::span<const double> scores, std::span<const std::uint8_t> is_positive);

/// The chance that a positive scores above a negative, ties counted half. NaN if either class is empty.
double area_under_roc(std::span<const double> scores, std::span<const std::uint8_t> is_positive);

}  // namespace bmrfmi
