#include "bmrfmi/consensus/permutation_test.hpp"

#include <algorithm>
#include <cmath>

namespace bmrfmi {

PermutationTest test_against(std::span<const float> observed, std::span<const float> permuted) {
  const std::size_t seeds = observed.size();
  const std::size_t permutations = permuted.size() / seeds;
  const std::vector<double> untested(seeds, NAN);
  PermutationTest test{untested, untested, untested, std::vector<double>(permutations, -HUGE_VAL)};
  if (permutations == 0) return test;

  const auto runs = static_cast<double>(permutations + 1);
  std::vector<double> values(permutations + 1);
  for (std::size_t seed = 0; seed < seeds; ++seed) {
    for (std::size_t run = 0; run < permutations; ++run) values[run] = permuted[run * seeds + seed];
    values.back() = observed[seed];
    test.p_value[seed] = static_cast<double>(std::ranges::count_if(
                             values, [&](double value) { return value >= values.back(); })) /
                         runs;

    double sum = 0;
    for (const double value : values) sum += value;
    double squares = 0;
    for (double& value : values) {
      value -= sum / runs;
      squares += value * value;
    }
    const double scale = squares > 0 ? std::sqrt((runs - 1) / squares) : 0;
    for (std::size_t run = 0; run < permutations; ++run)
      test.maxima[run] = std::max(test.maxima[run], values[run] * scale);
    test.standardised[seed] = values.back() * scale;
  }
  for (std::size_t seed = 0; seed < seeds; ++seed) {
    const auto exceedances = std::ranges::count_if(
        test.maxima, [&](double maximum) { return maximum >= test.standardised[seed]; });
    test.p_adjusted[seed] = static_cast<double>(1 + exceedances) / runs;
  }
  return test;
}

}  // namespace bmrfmi
