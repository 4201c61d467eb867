// From modules to biology: enrichment, validation, and the files for people and other tools.
#pragma once

#include <cstdint>
#include <filesystem>

#include "bmrfmi/consensus/findings.hpp"
#include "bmrfmi/pipeline/prepared_run.hpp"
#include "bmrfmi/report/run_record.hpp"

namespace bmrfmi {

/// Adds enrichment to the findings, and validation if the run has a test cohort.
RunRecord interpret(Session& session, const PreparedRun& run, const Findings& findings);

/// modules.gmt, modules.graphml, enrichment.tsv and everything that write_validation_and_report() writes.
void write_interpretation(const RunRecord& record, const std::filesystem::path& run_folder);

/// validation.tsv and predictions.tsv if there was a validation, the record itself, and the report.
void write_validation_and_report(const RunRecord& record, const std::filesystem::path& run_folder);

std::uint64_t study_checksum(const Study& study);

}  // namespace bmrfmi
