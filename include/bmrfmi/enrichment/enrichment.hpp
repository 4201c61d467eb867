// Over-representation of gene sets in modules: a one-sided hypergeometric test.
#pragma once

#include <cstddef>
#include <vector>

#include "bmrfmi/core/graph.hpp"

namespace bmrfmi {

struct Enrichment {
  /// A position in the list of gene sets.
  std::size_t gene_set = 0;
  GeneSet overlap;
  double p_value = 0;
  double q_value = 0;
};

/// The sets that share a gene with the module, smallest p first. The q-values count every set that is not
/// empty. All sets are sorted and lie within the background, which is genes 0 .. background_size - 1.
std::vector<Enrichment> find_enrichment(const GeneSet& module, const std::vector<GeneSet>& gene_sets,
                                        std::size_t background_size);

}  // namespace bmrfmi
