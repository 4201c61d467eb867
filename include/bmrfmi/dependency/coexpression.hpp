// Which of a network's edges join genes that really are co-expressed within the groups.
#pragma once

#include <span>
#include <vector>

#include "bmrfmi/core/graph.hpp"

namespace bmrfmi {

/// Each gene's residuals from the design, scaled to unit length; all zero for a gene without any.
class Residuals {
 public:
  /// `values` has a row for each gene.
  Residuals(std::vector<double> values, std::size_t gene_count);

  std::size_t length() const { return length_; }
  std::span<const double> of(GeneId gene) const { return {values_.data() + gene * length_, length_}; }
  double correlation(GeneId first, GeneId second) const;

 private:
  std::size_t length_;
  std::vector<double> values_;
};

/// For each edge, how far its dependency stands out from that of random gene pairs, in their standard
/// deviations; 0 where that is within the noise. The dependency is the mutual information of a bivariate
/// normal, -log(1 - r^2) / 2, which at a study's sample size is far less noisy than the kNN estimate.
std::vector<double> edge_coexpression(const Graph& network, const Residuals& residuals);

}  // namespace bmrfmi
