#pragma once

#include <span>
#include <vector>

#include "bmrfmi/core/graph.hpp"
#include "bmrfmi/report/svg.hpp"

namespace bmrfmi {

/// A centre for each node, such that neighbours lie close and no two boxes of the given sizes overlap.
/// Time and memory grow with the square of the node count. The graph may be disconnected.
std::vector<Point> lay_out(const Graph& graph, std::span<const Point> box_sizes);

}  // namespace bmrfmi
