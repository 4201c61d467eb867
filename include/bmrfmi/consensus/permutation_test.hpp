#pragma once

#include <span>
#include <vector>

namespace bmrfmi {

/// By seed, except `maxima`. Without permutations, the values are NaN.
struct PermutationTest {
  std::vector<double> standardised;
  std::vector<double> p_value;
  std::vector<double> p_adjusted;
  /// For each permutation, the largest standardised statistic.
  std::vector<double> maxima;
};

/// Westfall and Young's single-step maximum test, which controls the family-wise error over seeds. The
/// observed run counts as one of the permutations, in the standardisation too. `permuted` is by permutation,
/// then seed.
PermutationTest test_against(std::span<const float> observed, std::span<const float> permuted);

}  // namespace bmrfmi
