// One function per command. They throw InputError for bad input and Stopped after a stop request.
#pragma once

#include "bmrfmi/pipeline/session.hpp"

namespace bmrfmi {

void run_command(Session& session);
void check_command(Session& session);
void score_command(Session& session);
void sweep_command(Session& session);
void mi_command(Session& session);
void pmn_command(Session& session);
void simulate_command(Session& session);
void evaluate_command(Session& session);
void compare_command(Session& session);
void status_command(Session& session);
void validate_command(Session& session);
void report_command(Session& session);

/// report.html and its figures, from what the folder of a finished run or sweep holds.
void write_report(const std::filesystem::path& folder);

}  // namespace bmrfmi
