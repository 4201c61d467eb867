#include "bmrfmi/report/pmn_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bmrfmi/report/network_figure.hpp"
#include "bmrfmi/report/page.hpp"
#include "bmrfmi/report/plot.hpp"

namespace bmrfmi {
namespace {

constexpr std::size_t most_dots = 1500;
constexpr std::size_t listed_genes = 500;
constexpr std::size_t drawn_genes = 10;
constexpr std::size_t drawn_neighbours = 4;

/// Odd, so that it does not keep to a few columns of the sample's tiles.
std::size_t stride_for(std::size_t count) {
  return count / most_dots | 1;
}

std::string degree_plot(const Graph& graph) {
  std::vector<double> genes_by_degree(graph.gene_count());
  for (GeneId gene = 0; gene < graph.gene_count(); ++gene) ++genes_by_degree[graph.degree(gene)];
  std::vector<Point> points;
  Point top{1, 1};
  for (std::size_t degree = 1; degree < genes_by_degree.size(); ++degree) {
    if (genes_by_degree[degree] == 0) continue;
    const Point& point = points.emplace_back(Point{std::log10(degree), std::log10(genes_by_degree[degree])});
    top = {std::max(top.x, point.x), std::max(top.y, point.y)};
  }
  Plot plot({"Degree", 0, top.x, true}, {"Genes", 0, top.y, true});
  plot.dots(points, colours::blue);
  return plot.svg();
}

std::string measure_plot(const PmnNetwork& network, const PairValues& sample) {
  const Thresholds& thresholds = network.thresholds;
  double top = 0.1;
  const auto dot = [&](float pcc, float mi) {
    top = std::max<double>(top, mi);
    return Point{pcc, mi};
  };
  std::vector<Point> others;
  for (std::size_t pair = 0; pair < sample.pcc.size(); pair += stride_for(sample.pcc.size())) {
    if (!thresholds.passes(sample.pcc[pair], sample.mi[pair]))
      others.push_back(dot(sample.pcc[pair], sample.mi[pair]));
  }
  std::array<std::vector<Point>, 3> edges;
  for (std::size_t index = 0; index < network.edges.size(); index += stride_for(network.edges.size())) {
    const MeasuredPair& edge = network.edges[index];
    edges[static_cast<int>(network.found_by(edge))].push_back(dot(edge.pcc, edge.mi));
  }

  Plot plot({"Pearson's r", -1, 1}, {"Binned MI (nats)", 0, top});
  const auto layer = [&](std::span<const Point> points, std::string_view name, std::string_view colour) {
    plot.dots(points, colour);
    plot.legend(name, colour);
  };
  layer(others, "no edge", colours::grey);
  layer(edges[static_cast<int>(FoundBy::both)], "both", colours::ink);
  layer(edges[static_cast<int>(FoundBy::pcc)], "r only", colours::blue);
  layer(edges[static_cast<int>(FoundBy::mi)], "MI only", colours::orange);
  const auto rule = [&](Point from, Point to) { plot.line(std::array{from, to}, colours::ink, true); };
  rule({thresholds.pcc, 0}, {thresholds.pcc, top});
  if (!thresholds.is_signed) rule({-thresholds.pcc, 0}, {-thresholds.pcc, top});
  if (thresholds.mi <= top) rule({-1, thresholds.mi}, {1, thresholds.mi});
  return plot.svg();
}

std::string neighbourhood(const PmnNetwork& network, std::span<const GeneId> ranking) {
  const Graph& graph = network.graph;
  std::vector<std::size_t> rank(ranking.size());
  for (std::size_t place = 0; place < ranking.size(); ++place) rank[ranking[place]] = place;
  GeneSet genes;
  for (const GeneId gene : ranking.first(std::min(drawn_genes, ranking.size()))) {
    GeneSet best(std::min(drawn_neighbours, graph.degree(gene)));
    std::ranges::partial_sort_copy(graph.neighbours(gene), best,
                                   [&](GeneId a, GeneId b) { return rank[a] < rank[b]; });
    if (!best.empty()) genes.push_back(gene);
    genes.insert(genes.end(), best.begin(), best.end());
  }
  std::sort(genes.begin(), genes.end());
  genes.erase(std::unique(genes.begin(), genes.end()), genes.end());

  const double top_weight = network.weight(ranking.front());
  NetworkDrawing drawing{
      {}, {}, {"weight", top_weight > 0 ? top_weight : 1}, false, {"degree", 1}, {"|r|", 1}, "top gene"};
  for (const GeneId gene : genes) {
    const auto degree = static_cast<double>(graph.degree(gene));
    drawing.size.limit = std::max(drawing.size.limit, degree);
    drawing.nodes.push_back({network.genes[gene],
                             fmt::format("rank {}, degree {}, betweenness {}", rank[gene] + 1, degree,
                                         short_number(network.betweenness[gene])),
                             network.weight(gene), degree, rank[gene] < drawn_genes});
  }
  for (const InducedEdge& edge : induced_edges(graph, genes)) {
    drawing.edges.push_back({{edge.first, edge.second}, std::abs(network.edges[edge.id].pcc)});
  }
  return draw_network(drawing);
}

std::string gene_table(const PmnNetwork& network, std::span<const GeneId> ranking) {
  HtmlTable table({"Rank", "Gene", "Degree", "Betweenness", "Weight"});
  for (std::size_t place = 0; place < std::min(listed_genes, ranking.size()); ++place) {
    const GeneId gene = ranking[place];
    table.row({place + 1, network.genes[gene], network.graph.degree(gene), network.betweenness[gene],
               network.weight(gene)});
  }
  return table.html();
}

std::string edge_figures(const PmnNetwork& network) {
  const auto figure = [](auto count) { return short_number(static_cast<double>(count)); };
  const auto found_by = [&](FoundBy measure) {
    return figure(std::ranges::count_if(
        network.edges, [&](const MeasuredPair& edge) { return network.found_by(edge) == measure; }));
  };
  return key_figures({{figure(network.genes.size()), "genes"},
                      {figure(network.edges.size()), "edges"},
                      {found_by(FoundBy::pcc), "by r only"},
                      {found_by(FoundBy::mi), "by MI only"},
                      {found_by(FoundBy::both), "by both"}});
}

}  // namespace

void write_pmn_page(const std::filesystem::path& file, const PmnNetwork& network, const PairValues& sample,
                    const std::string& summary, const Notes& notes) {
  const bool has_edges = !network.edges.empty();
  Page page("Co-expression network", "Pearson correlation and mutual information (PMN)");
  page.section("Summary");
  page.add(element("div", has_edges ? "verdict found" : "verdict caution", paragraph(summary)));
  page.add(edge_figures(network));

  page.section("Edges");
  std::string figures = page.figure(
      "pmn_measures", measure_plot(network, sample),
      "A sample of the edges, and a much thinner one of the other pairs. Dashed lines are the thresholds.");
  if (has_edges)
    figures += page.figure("pmn_degrees", degree_plot(network.graph),
                           "How many genes have each degree, among those with an edge.");
  page.add(element("div", "row", figures));

  if (has_edges) {
    const std::vector<GeneId> ranking = network.ranking();
    page.section("Top genes");
    page.add(paragraph(
        "Weight is degree times betweenness: it is high for genes that have many partners and also join "
        "parts of the network. It is a ranking, not a test, and does not compare groups of samples.",
        "hint"));
    page.add(page.figure("pmn_top_genes", neighbourhood(network, ranking),
                         fmt::format("The top {} genes, each with its {} highest-ranking neighbours.",
                                     drawn_genes, drawn_neighbours)));
    page.add(gene_table(network, ranking));
    page.add(paragraph("Every gene is in pmn_genes.tsv, and every edge in pmn_edges.tsv and pmn.graphml.",
                       "hint"));
  }
  page.section("Data and thresholds");
  page.add(note_list(notes));
  page.write(file);
}

}  // namespace bmrfmi
