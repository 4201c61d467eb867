// Dependency as evidence: a gene shares in the differences of the genes that it is co-expressed with.
#pragma once

#include <span>
#include <vector>

#include "bmrfmi/dependency/coexpression.hpp"

namespace bmrfmi {

/// A gene and the genes closest to it along co-expressed edges.
struct Pool {
  /// The pool's own gene comes first.
  GeneSet genes;
  /// Falls with distance; negative for a gene that runs against the first.
  std::vector<float> weights;

  BMRFMI_FIELDS(genes, weights)
};

/// One for each gene that has a co-expressed edge.
std::vector<Pool> find_pools(const Graph& network, const Residuals& residuals);

/// Each gene's z, or its pool's where that is larger. Co-expressed genes shift together by chance, and such a
/// shift is one piece of evidence however many genes show it. So a pool adds up only how far its genes
/// depart from their common shift, beyond how far the network's genes move on average.
std::vector<double> pool_evidence(std::span<const Pool> pools, std::span<const double> z,
                                  std::span<const double> t);

}  // namespace bmrfmi
