#include "dependency/plug_in_estimator.hpp"

namespace bmrfmi {

std::vector<float> reference_binned_mi_block(const Profiles& profiles, std::span<const GeneId> rows,
                                             std::span<const GeneId> columns) {
  const PlugInEstimator estimator(profiles);
  const std::size_t bins = profiles.bin_count;
  std::vector<double> y_terms;
  for (const GeneId y : columns) y_terms.push_back(estimator.sum_of_terms(estimator.bin_sizes(y)));
  std::vector<float> block;
  std::vector<std::uint32_t> cells;
  for (const GeneId x : rows) {
    const double x_terms = estimator.sum_of_terms(estimator.bin_sizes(x));
    for (std::size_t column = 0; column < columns.size(); ++column) {
      cells.assign(bins * bins, 0);
      for (std::size_t sample = 0; sample < profiles.samples; ++sample) {
        ++cells[profiles.bin_row(x)[sample] * bins + profiles.bin_row(columns[column])[sample]];
      }
      block.push_back(estimator.estimate(estimator.sum_of_terms(cells), x_terms, y_terms[column]));
    }
  }
  return block;
}

}  // namespace bmrfmi
