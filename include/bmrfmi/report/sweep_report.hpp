#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bmrfmi {

/// The cells of sweep.tsv: the grid's keys, then `folder` and the figures of each point.
struct SweepTable {
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
};

/// Writes report.html and figures/, with a heat map of each figure over the grid.
void write_sweep_report(const SweepTable& table, const std::filesystem::path& sweep_folder);

}  // namespace bmrfmi
