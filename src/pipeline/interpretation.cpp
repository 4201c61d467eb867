#include "bmrfmi/pipeline/interpretation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "bmrfmi/core/error.hpp"
#include "bmrfmi/enrichment/enrichment.hpp"
#include "bmrfmi/pipeline/validation_stage.hpp"
#include "pipeline/methods_text.hpp"

namespace bmrfmi {
namespace {

using Names = std::vector<std::string>;

std::size_t count_shared(Names first, Names second) {
  std::ranges::sort(first);
  std::ranges::sort(second);
  Names shared;
  std::ranges::set_intersection(first, second, std::back_inserter(shared));
  return shared.size();
}

ModuleRecord record_module(const Module& module, const Study& study, std::span<const float> edge_mi) {
  ModuleRecord record{module.exemplar,
                      module.seeds.size(),
                      module.p_adjusted,
                      module.p_wiring,
                      module.genes,
                      induced_edges(study.network, module.genes),
                      {},
                      {}};
  for (const InducedEdge& edge : record.edges) record.mi.push_back(edge_mi[edge.id]);
  return record;
}

std::vector<Module> best_candidates(std::vector<SeedFinding> seeds, bool is_tested) {
  constexpr std::size_t most_candidates = 3;
  std::ranges::stable_sort(seeds, std::greater{},
                           is_tested ? &SeedFinding::statistic : &SeedFinding::score_norm);
  std::vector<Module> candidates;
  for (const SeedFinding& seed : seeds) {
    if (seed.genes.size() < 2 || candidates.size() == most_candidates) continue;
    candidates.push_back({seed.seed, {seed.seed}, seed.genes, {}, seed.p_adjusted, seed.p_wiring});
  }
  return candidates;
}

void record_findings(RunRecord& record, const Findings& findings, const Study& study,
                     std::span<const float> edge_mi) {
  for (GeneId id = 0; id < findings.genes.size(); ++id) {
    const GeneFinding& gene = findings.genes[id];
    std::vector<std::size_t> numbers = gene.modules;
    for (std::size_t& number : numbers) ++number;
    record.genes.push_back({study.genes()[id], gene.log2_fold_change, gene.p_value, gene.q_value, gene.z,
                            gene.confidence, gene.null_confidence, gene.selected,
                            fmt::to_string(fmt::join(numbers, ","))});
  }
  for (const SeedFinding& seed : findings.seeds) {
    record.seeds.push_back({seed.seed, seed.genes.size(), seed.score_norm, seed.statistic, seed.p_value,
                            seed.p_adjusted, seed.p_wiring, seed.module ? *seed.module + 1 : 0});
  }
  record.permuted_maxima = findings.permuted_maxima;
  for (const Module& module : findings.modules)
    record.modules.push_back(record_module(module, study, edge_mi));
  if (!findings.modules.empty()) return;
  for (const Module& candidate : best_candidates(findings.seeds, findings.permutations > 0)) {
    record.candidates.push_back(record_module(candidate, study, edge_mi));
  }
}

void record_enrichment(RunRecord& record, const std::vector<NamedGeneSet>& named_sets) {
  std::vector<GeneSet> sets;
  for (const NamedGeneSet& set : named_sets) {
    sets.push_back(set.genes);
    if (!set.genes.empty()) ++record.gene_sets_tested;
  }
  for (ModuleRecord& module : record.modules) {
    for (Enrichment& result : find_enrichment(module.genes, sets, record.genes.size())) {
      const NamedGeneSet& set = named_sets[result.gene_set];
      module.pathways.push_back(
          {set.name, set.genes.size(), std::move(result.overlap), result.p_value, result.q_value});
    }
  }
}

}  // namespace

std::optional<Cohort> load_test_cohort(const Config& config, const Study& study, Notes& notes) {
  if (!config.has_validation()) return std::nullopt;
  Cohort cohort;
  try {
    cohort = load_cohort(config.validation, notes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("in the validation cohort: {}", error.what()));
  }
  const std::size_t genes = count_shared(study.genes(), cohort.expression.genes);
  if (genes == 0) {
    throw InputError(
        fmt::format("the validation cohort has none of the study's genes: its names look like '{}', the "
                    "study's like '{}'. Give validation.expression.id_map",
                    cohort.expression.genes.front(), study.genes().front()));
  }
  notes.push_back(
      {2 * genes < study.genes().size() ? Note::Level::warning : Note::Level::info,
       fmt::format("The validation cohort measures {} of the study's {}; classifiers use only those.", genes,
                   count_of(study.genes().size(), "gene"))});
  if (const std::size_t samples = count_shared(study.cohort.expression.samples, cohort.expression.samples)) {
    notes.push_back(
        {Note::Level::warning, fmt::format("The discovery and validation cohorts share {}. If these are the "
                                           "same patients, the validation is not independent.",
                                           count_of(samples, "sample name"))});
  }
  if (count_shared(config.cohort.samples.case_labels, config.validation.samples.control_labels) > 0) {
    notes.push_back({Note::Level::warning,
                     "A label of the discovery cohort's cases marks the validation cohort's controls. If "
                     "that is a slip, the independent AUC is reversed."});
  }
  return cohort;
}

References load_references(const Config& config, const Study& study, Notes& notes) {
  References references;
  references.gene_sets = load_gene_sets(config.gene_sets, study.genes(), notes);
  references.test_cohort = load_test_cohort(config, study, references.test_notes);
  return references;
}

RunRecord interpret(Session& session, const Config& config, const Study& study, const References& references,
                    const Findings& findings, std::span<const float> edge_mi) {
  session.start_stage("enrichment");
  RunRecord record;
  record_findings(record, findings, study, edge_mi);
  record_enrichment(record, references.gene_sets);
  record.groups = group_names(config.cohort.samples);
  record.study_checksum = study_checksum(study);
  record.study_in_brief = study_in_brief(config, study);
  record.methods = methods_text(config, study, findings, record.gene_sets_tested);
  record.alpha = config.significance.alpha;
  if (references.test_cohort) {
    session.start_stage("validation");
    record.validation =
        validate_modules(session.farm, study, references.test_cohort, record.modules, config.random_seed);
    record.validation_notes = references.test_notes;
  }
  return record;
}

std::uint64_t study_checksum(const Study& study) {
  return checksum(pack(study.cohort.expression, study.cohort.design.is_case, study.network));
}

}  // namespace bmrfmi
