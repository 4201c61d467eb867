// One function per command. They throw InputError for bad input and Stopped after a stop request.
#pragma once

#include <string>
#include <vector>

#include "bmrfmi/pipeline/session.hpp"

namespace bmrfmi {

void status_command(Session& session);
void validate_command(Session& session);
void report_command(Session& session);

/// report.html and its figures, from what the folder of a finished run or sweep holds.
void write_report(const std::filesystem::path& folder);

}  // namespace bmrfmi
