// The parts of a run's report that are about netSVM and survival.
#pragma once

#include <string>

#include "bmrfmi/report/page.hpp"
#include "bmrfmi/report/run_record.hpp"

namespace bmrfmi {

void add_validation_section(Page& page, const RunRecord& record);

/// The ROC and Kaplan-Meier curves of one module, where it has them.
std::string validation_figures(Page& page, const RunRecord& record, std::size_t module);

std::string validation_methods(const Validation& validation);

/// Modules beyond this many are listed but not drawn, to keep the page quick.
inline constexpr std::size_t most_drawn_modules = 100;

/// The module's number, linked to its drawing.
inline Cell module_cell(std::size_t module) {
  Cell cell(module + 1);
  if (module < most_drawn_modules) cell.html = Cell::link(cell.html, "#module_" + cell.html).html;
  return cell;
}

}  // namespace bmrfmi
