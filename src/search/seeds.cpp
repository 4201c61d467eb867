#include "bmrfmi/search/seeds.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace bmrfmi {

GeneSet choose_seeds(const Graph& graph, std::size_t min_degree, std::size_t most) {
  // New neighbours, degree, and the gene negated so that the first name wins a tie.
  std::priority_queue<std::tuple<std::size_t, std::size_t, std::int64_t>> candidates;
  for (GeneId gene = 0; gene < graph.gene_count(); ++gene) {
    if (graph.degree(gene) >= min_degree)
      candidates.emplace(graph.degree(gene), graph.degree(gene), -std::int64_t{gene});
  }
  std::vector<std::uint8_t> is_covered(graph.gene_count());
  GeneSet seeds;
  while (!candidates.empty() && seeds.size() < most) {
    const auto [earlier_gain, degree, negated] = candidates.top();
    candidates.pop();
    const auto neighbours = graph.neighbours(-negated);
    const std::size_t gain =
        std::ranges::count_if(neighbours, [&](GeneId gene) { return is_covered[gene] == 0; });
    // Gains only fall, so a gene whose gain still stands is the best.
    if (gain < earlier_gain) {
      candidates.emplace(gain, degree, negated);
      continue;
    }
    seeds.push_back(-negated);
    for (const GeneId gene : neighbours) is_covered[gene] = 1;
  }
  std::ranges::sort(seeds);
  return seeds;
}

Region::Region(const Graph& graph, GeneId seed, int jumps)
    : seed_(seed), words_((graph.gene_count() + 63) / 64) {
  for (const GeneId gene : genes_within(graph, {&seed, 1}, jumps))
    words_[gene / 64] |= std::uint64_t{1} << (gene % 64);
}

std::vector<Region> regions_of(const Graph& graph, const GeneSet& seeds, int jumps) {
  std::vector<Region> regions;
  regions.reserve(seeds.size());
  for (const GeneId seed : seeds) regions.emplace_back(graph, seed, jumps);
  return regions;
}

}  // namespace bmrfmi
