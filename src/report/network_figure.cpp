#include "bmrfmi/report/network_figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bmrfmi/io/markup.hpp"
#include "bmrfmi/report/layout.hpp"

namespace bmrfmi {
namespace {

constexpr double label_height = 14;
constexpr double padding = 6;
constexpr double margin = 12;
constexpr double legend_column = 190;
constexpr double legend_height = 78;
constexpr double least_width = 4 * legend_column + 2 * margin;
constexpr std::string_view edge_colour = R"(stroke="#66727f")";

double share_of(const Scale& scale, double value) {
  return value > 0 ? std::min(1.0, value / scale.limit) : 0;
}

/// The area grows with the value.
double radius(double share) {
  return std::sqrt(20 + 205 * share);
}

std::string line_width(double share) {
  return fmt::format(R"(stroke-width="{:.1f}")", 0.7 + 4.3 * share);
}

std::string fill(const NetworkDrawing& drawing, double share) {
  return drawing.is_diverging ? diverging_colour(share) : sequential_colour(share);
}

std::string disc(Point centre, double size_share, std::string_view colour, bool is_marked) {
  return fmt::format(
      R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}" stroke="{}" stroke-width="{}"/>)", centre.x,
      centre.y, radius(size_share), colour, is_marked ? colours::ink : "#7d8791", is_marked ? 2.0 : 0.8);
}

std::string draw_node(const NetworkDrawing& drawing, std::size_t index, Point centre) {
  const DrawnNode& node = drawing.nodes[index];
  const double size = share_of(drawing.size, node.size_value);
  const double label_top = centre.y + radius(size) + 1;
  const double backing = 0.9 * text_width(node.label);
  return fmt::format(
      "<g class=\"node\" data-name=\"{0}\"><title>{0}\n{1}</title>{2}{3}{4}</g>\n", escape_markup(node.label),
      escape_markup(node.details),
      svg_rectangle({centre.x - backing / 2, label_top}, {backing, label_height - 1}, "#fff",
                    R"(opacity="0.7" rx="4")"),
      disc(centre, size, fill(drawing, node.colour_value / drawing.colour.limit), node.is_marked),
      svg_text({centre.x, label_top + 11}, node.label, "middle",
               node.is_marked ? R"(font-weight="bold")" : ""));
}

std::string draw_edges(const NetworkDrawing& drawing, const Graph& graph, const std::vector<Point>& centres) {
  std::string svg = fmt::format("<g {}>", edge_colour);
  for (const auto& [ends, value] : drawing.edges) {
    // Edges in a dense complex are faint, so that its labels stay readable; a gene's only edge is not.
    const auto crowding = static_cast<double>(std::min(graph.degree(ends.first), graph.degree(ends.second)));
    svg += svg_line(
        centres[ends.first], centres[ends.second],
        fmt::format(R"(data-ends="{} {}" stroke-opacity="{:.2f}" {})", ends.first, ends.second,
                    std::max(0.06, 2.5 / (3 + crowding)), line_width(share_of(drawing.width, value))));
  }
  return svg + "</g>\n";
}

std::string draw_legend(const NetworkDrawing& drawing) {
  std::string svg;
  double left = margin;
  // A title over three samples, each with its value below.
  const auto add = [&](const Scale& scale, double lowest_share, const auto& sample) {
    if (scale.title.empty()) return;
    svg += svg_text({left + 70, 12}, scale.title);
    for (int step = 0; step < 3; ++step) {
      const double share = std::lerp(lowest_share, 1, step / 2.0);
      const double x = left + 20 + 50 * step;
      svg += sample(Point{x, 33}, share) + svg_text({x, 61}, short_number(share * scale.limit));
    }
    left += legend_column;
  };
  add(drawing.colour, drawing.is_diverging ? -1 : 0,
      [&](Point at, double share) { return disc(at, 0.5, fill(drawing, share), false); });
  add(drawing.size, 0, [](Point at, double share) { return disc(at, share, "#fff", false); });
  add(drawing.width, 0, [](Point at, double share) {
    return svg_line({at.x - 16, at.y}, {at.x + 16, at.y},
                    fmt::format("{} {}", edge_colour, line_width(share)));
  });
  if (!drawing.marked_title.empty()) {
    svg += svg_text({left + 70, 12}, drawing.marked_title) + disc({left + 70, 33}, 0.5, "#fff", true);
  }
  return svg;
}

}  // namespace

std::string draw_network(const NetworkDrawing& drawing) {
  std::vector<Point> boxes;
  for (const DrawnNode& node : drawing.nodes) {
    const double diameter = 2 * radius(share_of(drawing.size, node.size_value));
    boxes.push_back(
        {std::max(diameter, text_width(node.label)) + padding, diameter + label_height + padding});
  }
  std::vector<Edge> edges;
  for (const DrawnEdge& edge : drawing.edges) edges.push_back(edge.ends);
  const Graph graph(boxes.size(), std::move(edges));
  std::vector<Point> centres = lay_out(graph, boxes);

  Point low;
  Point high;
  for (std::size_t node = 0; node < boxes.size(); ++node) {
    const Point half{boxes[node].x / 2 + margin, boxes[node].y / 2 + margin};
    low = {std::min(low.x, centres[node].x - half.x), std::min(low.y, centres[node].y - half.y)};
    high = {std::max(high.x, centres[node].x + half.x), std::max(high.y, centres[node].y + half.y)};
  }
  const double width = std::max(least_width, high.x - low.x);
  for (Point& centre : centres) {
    centre = {centre.x + (width - low.x - high.x) / 2, centre.y - low.y - label_height / 2};
  }

  std::string svg = R"(<g class="network">)" + draw_edges(drawing, graph, centres);
  for (std::size_t node = 0; node < boxes.size(); ++node) svg += draw_node(drawing, node, centres[node]);
  const double height = high.y - low.y;
  // The backing hides whatever is zoomed or dragged under the legend.
  svg += fmt::format("</g>{}<g transform=\"translate({:.1f} {:.1f})\">{}</g>",
                     svg_rectangle({0, height}, {width, legend_height}, "#fff"),
                     (width - least_width) / 2 + margin, height + 4, draw_legend(drawing));
  return svg_document({width, height + legend_height}, svg);
}

}  // namespace bmrfmi
