#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bmrfmi/core/graph.hpp"
#include "bmrfmi/io/text.hpp"

namespace bmrfmi {

struct EdgeFilter {
  /// On the file's own scale.
  std::optional<double> min_score;
  /// A taxonomy id or a common name. If empty, the species that most edges have.
  std::string species;
};

/// Edges as the file lists them, self-loops and repeats included.
struct EdgeList {
  /// As gene_id() gives them: empty for a placeholder, and not always distinct.
  Names names;
  std::vector<Edge> edges;
};

/// An edge list, SIF, HPRD's own file, STRING links, BioGRID tab2 or tab3, or PSI-MITAB.
EdgeList read_network(const std::filesystem::path& file, const EdgeFilter& filter, Notes& notes);

}  // namespace bmrfmi
