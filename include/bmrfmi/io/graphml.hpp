#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "bmrfmi/core/graph.hpp"

namespace bmrfmi {

/// One value for each node, or for each edge. NaN and empty text are left out of the file.
struct GraphAttribute {
  std::string name;
  std::variant<std::vector<double>, std::vector<int>, std::vector<bool>, std::vector<std::string>> values;
};

/// An undirected graph for Cytoscape and igraph. An edge's ends are positions in `node_names`, which become
/// the `name` attribute.
std::string to_graphml(std::span<const std::string> node_names, std::span<const Edge> edges,
                       const std::vector<GraphAttribute>& node_attributes,
                       const std::vector<GraphAttribute>& edge_attributes);

}  // namespace bmrfmi
