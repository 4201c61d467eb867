// The part of a simulated study that is the same for every cohort: the network and what is true of its genes.
#pragma once

#include <cstdint>
#include <vector>

#include "bmrfmi/core/graph.hpp"
#include "bmrfmi/simulate/options.hpp"

namespace bmrfmi {

/// Barabási and Albert's preferential attachment.
Graph scale_free_network(std::size_t genes, std::size_t edges_per_gene, std::uint64_t random_seed);

struct Planting {
  /// The true modules, and co-expressed groups that have nothing to do with the phenotype. Each is sorted.
  std::vector<GeneSet> modules;
  std::vector<GeneSet> decoys;
  /// By gene: the mean of the cases less that of the controls, in standard deviations.
  std::vector<double> effects;
};

/// The modules are grown at random unless `given_truth` has genes.
Planting plant(const Graph& network, const GeneSet& given_truth, const SimulationOptions& options,
               std::uint64_t random_seed);

}  // namespace bmrfmi
