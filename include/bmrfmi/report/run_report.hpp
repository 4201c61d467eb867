#pragma once

#include <filesystem>
#include <string>

#include "bmrfmi/report/run_record.hpp"

namespace bmrfmi {

/// Writes report.html and figures/.
void write_run_report(const RunRecord& record, const std::filesystem::path& run_folder);

/// How the module with the best cross-validated AUC did, in words. Empty without a validation.
std::string validation_summary(const RunRecord& record);

}  // namespace bmrfmi
