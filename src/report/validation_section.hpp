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

}  // namespace bmrfmi
