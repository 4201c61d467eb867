// The tables of a run's report, as HTML.
#pragma once

#include <string>

#include "bmrfmi/report/page.hpp"
#include "bmrfmi/report/run_record.hpp"

namespace bmrfmi {

/// Modules beyond this many are listed but not drawn, to keep the page quick.
inline constexpr std::size_t most_drawn_modules = 100;
inline constexpr double enriched_q = 0.05;

/// The number of the module at this position, linked to its drawing.
Cell module_cell(std::size_t module);

bool is_enriched(const ModuleRecord& module);

std::string module_table(const RunRecord& record);
std::string gene_table(const RunRecord& record);
std::string pathway_table(const RunRecord& record);
std::string seed_table(const RunRecord& record);

}  // namespace bmrfmi
