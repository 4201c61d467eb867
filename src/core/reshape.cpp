#include "bmrfmi/core/reshape.hpp"

#include <algorithm>
#include <numeric>

namespace bmrfmi {

void keep_rows(Expression& matrix, std::span<const std::size_t> rows) {
  std::vector<std::size_t> place_of(matrix.genes.size());
  std::iota(place_of.begin(), place_of.end(), 0);
  std::vector<std::size_t> row_at = place_of;
  for (std::size_t target = 0; target < rows.size(); ++target) {
    const std::size_t source = place_of[rows[target]];
    if (source == target) continue;
    std::swap_ranges(matrix.row(source).begin(), matrix.row(source).end(), matrix.row(target).begin());
    std::swap(matrix.genes[source], matrix.genes[target]);
    row_at[source] = row_at[target];
    place_of[row_at[source]] = source;
  }
  matrix.genes.resize(rows.size());
  matrix.values.resize(rows.size() * matrix.samples.size());
}

void keep_columns(Expression& matrix, std::span<const std::size_t> columns) {
  std::vector<double> kept(columns.size());
  for (std::size_t gene = 0; gene < matrix.genes.size(); ++gene) {
    const auto row = matrix.row(gene);
    std::transform(columns.begin(), columns.end(), kept.begin(),
                   [&](std::size_t column) { return row[column]; });
    std::copy(kept.begin(), kept.end(), matrix.values.data() + gene * kept.size());
  }
  std::vector<std::string> names(columns.size());
  std::transform(columns.begin(), columns.end(), names.begin(),
                 [&](std::size_t column) { return matrix.samples[column]; });
  matrix.samples = std::move(names);
  matrix.values.resize(matrix.genes.size() * columns.size());
}

void transpose(Expression& matrix) {
  constexpr std::size_t band = 16;
  const std::size_t rows = matrix.genes.size();
  std::vector<double> turned(matrix.values.size());
  for (std::size_t first = 0; first < rows; first += band) {
    for (std::size_t column = 0; column < matrix.samples.size(); ++column) {
      for (std::size_t row = first; row < std::min(first + band, rows); ++row)
        turned[column * rows + row] = matrix.row(row)[column];
    }
  }
  matrix.values = std::move(turned);
  std::swap(matrix.genes, matrix.samples);
}

}  // namespace bmrfmi
