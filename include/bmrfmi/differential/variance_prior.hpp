#pragma once

#include <vector>

namespace bmrfmi {

/// The scaled inverse chi-square prior behind limma's moderated t (Smyth 2004).
struct VariancePrior {
  double variance = 0;
  /// Infinite if the genes' variances differ by no more than chance.
  double df = 0;

  double posterior(double gene_variance, double gene_df) const;
};

/// By the moments of the log variances, each of which has `df` degrees of freedom.
VariancePrior fit_variance_prior(std::vector<double> variances, double df);

}  // namespace bmrfmi
