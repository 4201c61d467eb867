#pragma once

#include <filesystem>

#include "bmrfmi/pmn/network.hpp"

namespace bmrfmi {

/// Writes pmn_genes.tsv, pmn_edges.tsv and pmn.graphml.
void write_pmn_files(const std::filesystem::path& folder, const PmnNetwork& network);

}  // namespace bmrfmi
