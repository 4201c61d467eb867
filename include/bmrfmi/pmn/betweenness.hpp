// Exact betweenness by Brandes's algorithm, in parts that can be computed anywhere and added up in order.
#pragma once

#include <vector>

#include "bmrfmi/core/graph.hpp"

namespace bmrfmi {

class Betweenness {
 public:
  explicit Betweenness(const Graph& graph);

  static std::size_t part_count(const Graph& graph);

  /// Each gene's share of the shortest paths that start in one range of sources. The sum of all parts is
  /// the betweenness divided by the number of pairs of other genes, (G - 1)(G - 2) / 2.
  std::vector<double> part(std::size_t index) const;

 private:
  std::size_t gene_count_;
  /// The genes that have an edge, with near ones standing together.
  std::vector<GeneId> genes_;
  /// Numbered by position in genes_.
  Graph graph_;
};

}  // namespace bmrfmi
