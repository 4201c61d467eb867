// From modules to biology: enrichment, validation, and the files for people and other tools.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bmrfmi/consensus/findings.hpp"
#include "bmrfmi/pipeline/session.hpp"
#include "bmrfmi/pipeline/study.hpp"
#include "bmrfmi/report/run_record.hpp"

namespace bmrfmi {

/// What the modules will be held against. It is read before the search, so that a typo costs no long job.
struct References {
  std::vector<NamedGeneSet> gene_sets;
  std::optional<Cohort> test_cohort;
  Notes test_notes;
};

References load_references(const Config& config, const Study& study, Notes& notes);

/// Reads `validation`, if it is given, and checks that it fits the study.
std::optional<Cohort> load_test_cohort(const Config& config, const Study& study, Notes& notes);

/// Enrichment, and with a test cohort validation. The caller adds `summary` and `notes`.
RunRecord interpret(Session& session, const Config& config, const Study& study, const References& references,
                    const Findings& findings, std::span<const float> edge_mi);

/// modules.gmt, modules.graphml, enrichment.tsv and everything that write_validation_and_report() writes.
void write_interpretation(const RunRecord& record, const std::filesystem::path& run_folder);

/// validation.tsv and predictions.tsv if there was a validation, the record itself, and the report.
void write_validation_and_report(const RunRecord& record, const std::filesystem::path& run_folder);

std::uint64_t study_checksum(const Study& study);

}  // namespace bmrfmi
