#include "bmrfmi/stats/multiple_testing.hpp"

#include <algorithm>
#include <numeric>

namespace bmrfmi {

std::vector<double> benjamini_hochberg(std::span<const double> p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return p_values[a] < p_values[b]; });
  std::vector<double> q_values(order.size());
  double smallest = 1;
  for (std::size_t rank = order.size(); rank > 0; --rank) {
    const double scale = static_cast<double>(order.size()) / static_cast<double>(rank);
    smallest = std::min(smallest, scale * p_values[order[rank - 1]]);
    q_values[order[rank - 1]] = smallest;
  }
  return q_values;
}

}  // namespace bmrfmi
