// What a run found. A p-value is NaN where its test was switched off.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bmrfmi/core/graph.hpp"

namespace bmrfmi {

/// `untested`: passes the paper's rule, and no permutations were run.
enum class Verdict { no, yes, untested };

struct SeedFinding {
  GeneId seed = 0;
  /// The bootstrap subnetwork, sorted, and its scores on the original data.
  GeneSet genes;
  double score = 0;
  double score_norm = 0;
  double search_score = 0;
  /// The permutation test's statistic, standardised: comparable with Findings::permuted_maxima.
  double statistic = 0;
  double p_value = 0;
  double p_adjusted = 0;
  double p_wiring = 0;
  Verdict significant = Verdict::no;
  /// A position in Findings::modules. Tables number the modules from 1.
  std::optional<std::size_t> module;
};

struct Module {
  GeneId exemplar = 0;
  GeneSet seeds;
  /// The union of its subnetworks, and the selected genes among them; both sorted.
  GeneSet genes;
  GeneSet core_genes;
  double p_adjusted = 0;
  double p_wiring = 0;
};

struct GeneFinding {
  double log2_fold_change = 0;
  double p_value = 0;
  double q_value = 0;
  double z = 0;
  /// What the search took as z: at least that, and more where a co-expressed pool lends its support.
  double evidence = 0;
  double confidence = 0;
  double null_confidence = 0;
  bool selected = false;
  std::vector<std::size_t> modules;
};

struct Findings {
  /// Sorted by seed.
  std::vector<SeedFinding> seeds;
  /// Strongest first.
  std::vector<Module> modules;
  /// Indexed by GeneId.
  std::vector<GeneFinding> genes;
  /// For each label permutation, the largest standardised statistic of any seed.
  std::vector<double> permuted_maxima;
  int replicates = 0;
  int permutations = 0;
  int shuffles = 0;
};

}  // namespace bmrfmi
