// Pearson's r and binned mutual information, for blocks of pairs. Each lane of a vector holds one partner
// gene, so a pair's value has the same bits in any block and on any instruction set.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bmrfmi/core/expression.hpp"

namespace bmrfmi {

inline constexpr int most_bins = 255;

/// Genes by samples, in the two forms that the measures need. The samples of a cohort stand together.
struct Profiles {
  std::vector<std::uint64_t> cohort_sizes;
  std::uint64_t samples = 0;
  int bin_count = 0;
  /// Each gene has mean 0 and length 1.
  std::vector<float> unit_values;
  std::vector<std::uint8_t> bins;

  std::size_t gene_count() const { return bins.size() / samples; }
  std::span<const float> unit_row(GeneId gene) const { return {&unit_values[gene * samples], samples}; }
  std::span<const std::uint8_t> bin_row(GeneId gene) const { return {&bins[gene * samples], samples}; }

  /// Adds a gene from its values in each cohort, none of them constant. Each cohort is standardised and cut
  /// into bins of equal frequency by itself, and equal values share a bin.
  void add_gene(std::span<const std::span<const double>> cohorts);

  BMRFMI_FIELDS(cohort_sizes, samples, bin_count, unit_values, bins)
};

/// r of each gene of `rows` with each of `columns`, row by row.
std::vector<float> pearson_block(const Profiles& profiles, std::span<const GeneId> rows,
                                 std::span<const GeneId> columns);

/// The plug-in estimate in nats, likewise.
std::vector<float> binned_mi_block(const Profiles& profiles, std::span<const GeneId> rows,
                                   std::span<const GeneId> columns);

/// The same values from one table of counts per pair.
std::vector<float> reference_binned_mi_block(const Profiles& profiles, std::span<const GeneId> rows,
                                             std::span<const GeneId> columns);

}  // namespace bmrfmi
