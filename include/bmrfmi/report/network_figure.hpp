#pragma once

#include <string>
#include <vector>

#include "bmrfmi/core/graph.hpp"

namespace bmrfmi {

struct DrawnNode {
  std::string label;
  /// Shown on hover.
  std::string details;
  double colour_value = 0;
  double size_value = 0;
  /// Gets a dark ring and a bold label.
  bool is_marked = false;
};

struct DrawnEdge {
  /// Positions among the nodes.
  Edge ends;
  double width_value = 0;
};

/// What a visual property stands for, and the value at which it is full. No title: no legend entry.
struct Scale {
  std::string title;
  double limit = 1;
};

struct NetworkDrawing {
  std::vector<DrawnNode> nodes;
  std::vector<DrawnEdge> edges;
  Scale colour;
  /// Colour runs from -limit to limit; otherwise from 0.
  bool is_diverging = true;
  Scale size;
  Scale width;
  std::string marked_title;
};

/// SVG with a legend and labels that never overlap. In a Page it has zoom, hover and gene search.
std::string draw_network(const NetworkDrawing& drawing);

}  // namespace bmrfmi
