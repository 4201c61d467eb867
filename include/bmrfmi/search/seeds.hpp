#pragma once

#include <cstdint>
#include <vector>

#include "bmrfmi/core/graph.hpp"

namespace bmrfmi {

/// Genes of at least `min_degree`, sorted. If more than `most` qualify, they are spread over the network,
/// since the largest hubs are a few complexes: each next seed has the most neighbours that no earlier one
/// has.
GeneSet choose_seeds(const Graph& graph, std::size_t min_degree, std::size_t most);

/// The genes that a search from `seed` may use.
class Region {
 public:
  Region(const Graph& graph, GeneId seed, int jumps);

  GeneId seed() const { return seed_; }
  bool contains(GeneId gene) const { return ((words_[gene / 64] >> (gene % 64)) & 1U) != 0; }

 private:
  GeneId seed_;
  std::vector<std::uint64_t> words_;
};

std::vector<Region> regions_of(const Graph& graph, const GeneSet& seeds, int jumps);

}  // namespace bmrfmi
