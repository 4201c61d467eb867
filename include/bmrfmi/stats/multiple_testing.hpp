#pragma once

#include <span>
#include <vector>

namespace bmrfmi {

/// Benjamini-Hochberg q-values, in the order of `p_values`.
std::vector<double> benjamini_hochberg(std::span<const double> p_values);

}  // namespace bmrfmi
