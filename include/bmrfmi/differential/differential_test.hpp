#pragma once

#include <vector>

#include "bmrfmi/core/expression.hpp"
#include "bmrfmi/core/random.hpp"
#include "bmrfmi/differential/design.hpp"

namespace bmrfmi {

/// A p-value near 1 would give a z of minus infinity.
inline constexpr double z_floor = -3;

/// One entry per gene.
struct Differences {
  std::vector<double> log2_fold_change;
  std::vector<double> t;
  std::vector<double> p_value;
  std::vector<double> z;
};

/// Two-sided tests of every gene, as z = inverse normal of 1 - p. Safe to call from several threads.
class DifferentialTest {
 public:
  DifferentialTest(const Expression& expression, const Design& design, TestKind kind);

  Differences observed() const;
  /// z on a resample that respects the design.
  std::vector<double> bootstrap_z(Random& random) const;
  /// z on shuffled labels that respect the design.
  std::vector<double> permuted_z(Random& random) const;

 private:
  Differences compare(const std::vector<std::size_t>& cases, const std::vector<std::size_t>& controls) const;

  std::size_t gene_count_;
  std::vector<double> by_sample_;
  std::vector<std::size_t> cases_;
  std::vector<std::size_t> controls_;
  TestKind kind_;
};

}  // namespace bmrfmi
