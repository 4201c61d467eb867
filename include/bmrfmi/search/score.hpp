// The Markov random field score of Shi et al. (2015), eq. 7 to 11. With L the normalised Laplacian of the m
// genes and k edges, the MAP estimate is f = (I + smoothing L)^-1 b, where b = z + shift.
#pragma once

#include <span>
#include <vector>

#include "bmrfmi/core/graph.hpp"
#include "bmrfmi/search/options.hpp"

namespace bmrfmi {

struct WeightedNetwork {
  Graph graph;
  /// At least least_weight, in the order of graph.edges().
  std::vector<float> weights;

  BMRFMI_FIELDS(graph, weights)
};

/// About half of the estimates on independent genes are negative, and a weighted degree must not be zero.
inline constexpr float least_weight = 0.01F;

WeightedNetwork weigh_network(const Graph& graph, std::span<const float> edge_mi, ScoreModel model);

/// What the model makes of a subnetwork's size m:
///   score = z_weight * sum(z) + constant - roughness_weight * (b'b - b'f).
struct ScoreTerms {
  ScoreTerms(const ScoreOptions& options, std::size_t size);

  double z_weight = 0;
  double constant = 0;
  double roughness_weight = 0;
  double shift = 0;
  /// Divided by k, this is the smoothing.
  double smoothing_times_edges = 0;
};

struct MapEstimate {
  std::vector<double> f;
  double score = 0;
};

/// An edge between two positions of a subnetwork.
struct WeightedEdge {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  double weight = 0;
};

/// By a dense Cholesky factorisation in double precision. The edges must connect the genes of `z`.
MapEstimate estimate_map(std::span<const double> z, std::span<const WeightedEdge> edges,
                         const ScoreOptions& options);

/// `z` is indexed by gene.
MapEstimate score_subnetwork(const WeightedNetwork& network, std::span<const double> z,
                             const GeneSet& sorted_genes, const ScoreOptions& options);

}  // namespace bmrfmi
