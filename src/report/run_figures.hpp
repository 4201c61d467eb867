// The figures of a run's report, as SVG.
#pragma once

#include <string>
#include <vector>

#include "bmrfmi/report/run_record.hpp"

namespace bmrfmi {

/// One drawing per module, all on the same scales.
std::vector<std::string> draw_modules(const RunRecord& record, std::span<const ModuleRecord> modules);

std::string draw_permutation_test(const RunRecord& record);
std::string draw_confidences(const RunRecord& record);

std::string draw_roc(const Validation& validation, const ModuleValidation& module);
std::string draw_kaplan_meier(const std::vector<FollowUp>& patients, const GroupNames& groups);

}  // namespace bmrfmi
