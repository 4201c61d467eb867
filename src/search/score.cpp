#include "bmrfmi/search/score.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace bmrfmi {

WeightedNetwork weigh_network(const Graph& graph, std::span<const float> edge_mi, ScoreModel model) {
  WeightedNetwork network{graph, std::vector<float>(edge_mi.size(), 1)};
  if (model != ScoreModel::bmrf) {
    std::ranges::transform(edge_mi, network.weights.begin(),
                           [](float mi) { return std::max(mi, least_weight); });
  }
  return network;
}

ScoreTerms::ScoreTerms(const ScoreOptions& options, std::size_t size) {
  const auto m = static_cast<double>(size);
  z_weight = options.model == ScoreModel::bmrf ? 1 / m : 1 / std::sqrt(m);
  if (options.model == ScoreModel::aggregate_z) return;
  roughness_weight = options.gamma / m;
  shift = z_weight / (2 * roughness_weight);
  constant = options.gamma * shift * shift;
  smoothing_times_edges = options.lambda / roughness_weight;
}

MapEstimate estimate_map(std::span<const double> z, std::span<const WeightedEdge> edges,
                         const ScoreOptions& options) {
  const auto size = static_cast<Eigen::Index>(z.size());
  const ScoreTerms terms(options, z.size());
  const Eigen::Map<const Eigen::VectorXd> observed(z.data(), size);
  const Eigen::VectorXd b = observed.array() + terms.shift;

  const double smoothing =
      edges.empty() ? 0 : terms.smoothing_times_edges / static_cast<double>(edges.size());
  Eigen::VectorXd degree = Eigen::VectorXd::Zero(size);
  for (const auto& [first, second, weight] : edges) {
    degree[first] += weight;
    degree[second] += weight;
  }
  Eigen::MatrixXd system = (1 + smoothing) * Eigen::MatrixXd::Identity(size, size);
  for (const auto& [first, second, weight] : edges) {
    system(first, second) = system(second, first) =
        -smoothing * weight / std::sqrt(degree[first] * degree[second]);
  }
  const Eigen::VectorXd f = Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(system).solve(b);
  return {{f.begin(), f.end()},
          terms.z_weight * observed.sum() + terms.constant - terms.roughness_weight * b.dot(b - f)};
}

MapEstimate score_subnetwork(const WeightedNetwork& network, std::span<const double> z,
                             const GeneSet& sorted_genes, const ScoreOptions& options) {
  std::vector<double> member_z;
  for (const GeneId gene : sorted_genes) member_z.push_back(z[gene]);
  std::vector<WeightedEdge> edges;
  for (const auto& [first, second, id] : induced_edges(network.graph, sorted_genes))
    edges.push_back({first, second, network.weights[id]});
  return estimate_map(member_z, edges, options);
}

}  // namespace bmrfmi
