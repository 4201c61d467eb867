#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "bmrfmi/core/random.hpp"
#include "bmrfmi/dependency/knn_mi.hpp"
#include "dependency/spread.hpp"

namespace bmrfmi {
namespace {

/// In standard deviations: wide enough for tied values to get coordinates of their own.
constexpr double least_spread = 1e-4;

class GenePreparer {
 public:
  explicit GenePreparer(std::size_t samples) : keys_(samples) {}

  KnnGene operator()(const std::string& name, std::span<const double> values) {
    KnnGene gene;
    if (!varies(values)) return gene;
    values_.assign(values.begin(), values.end());
    place(gene);
    if (spread_ties(name, gene.order)) place(gene);
    build_tree(gene);
    return gene;
  }

 private:
  /// Sets the coordinates and their order from values_.
  void place(KnnGene& gene) {
    const std::size_t size = values_.size();
    const auto count = static_cast<double>(size);
    spread_ = spread_of(values_);
    const double lowest = *std::min_element(values_.begin(), values_.end());
    // No two of n values are more than sqrt(2n) deviations apart.
    const double scale = (knn_coordinate_limit - 2) / (spread_.deviation * std::sqrt(2 * count));
    gene.coordinates.resize(size);
    gene.order.resize(size);
    for (std::size_t sample = 0; sample < size; ++sample) {
      gene.coordinates[sample] = static_cast<std::int32_t>((values_[sample] - lowest) * scale);
      keys_[sample] = static_cast<std::uint64_t>(gene.coordinates[sample]) << 32 | sample;
    }
    sorter_(keys_.data(), size, hwy::SortAscending());
    for (std::size_t rank = 0; rank < size; ++rank)
      gene.order[rank] = static_cast<std::uint32_t>(keys_[rank]);
  }

  /// Moves each tied value by less than half the way to the nearest other value. That loses no information,
  /// and undoes rounding as far as it can be undone. Returns whether there was a tie.
  bool spread_ties(const std::string& name, std::span<const std::uint32_t> order) {
    constexpr double unbounded = std::numeric_limits<double>::infinity();
    const auto gap_after = [&](std::size_t rank) {
      return rank + 1 < order.size() ? std::abs(values_[order[rank + 1]] - values_[order[rank]]) : unbounded;
    };
    std::vector<double> widths;
    double gap_below = unbounded;
    for (std::size_t first = 0, last = 0; first < order.size(); first = ++last) {
      while (gap_after(last) <= spread_.tie_gap()) ++last;
      const double gap_above = gap_after(last);
      if (last > first) {
        widths.resize(order.size());
        const double width = std::max(std::min(gap_below, gap_above), least_spread * spread_.deviation);
        for (std::size_t rank = first; rank <= last; ++rank) widths[order[rank]] = width;
      }
      gap_below = gap_above;
    }
    if (widths.empty()) return false;
    Random random(0, "ties", checksum(name));
    for (std::size_t sample = 0; sample < widths.size(); ++sample)
      values_[sample] += widths[sample] * (random.uniform() - 0.5);
    return true;
  }

  static void build_tree(KnnGene& gene) {
    const std::size_t size = gene.order.size();
    std::size_t room = 0;
    for (std::size_t count = size; count > 0; count /= knn_tree_node) room += knn_level_size(count);
    gene.tree.assign(room, std::numeric_limits<std::int32_t>::max());
    std::int32_t* level = gene.tree.data();
    for (std::size_t count = size, stride = 1; count > 0; count /= knn_tree_node, stride *= knn_tree_node) {
      for (std::size_t key = 0; key < count; ++key)
        level[key] = gene.coordinates[gene.order[(key + 1) * stride - 1]];
      level += knn_level_size(count);
    }
  }

  hwy::Sorter sorter_;
  std::vector<std::uint64_t> keys_;
  std::vector<double> values_;
  Spread spread_;
};

}  // namespace

std::vector<KnnGene> prepare_knn_genes(const Expression& expression) {
  GenePreparer prepare(expression.samples.size());
  std::vector<KnnGene> genes;
  genes.reserve(expression.genes.size());
  for (std::size_t gene = 0; gene < expression.genes.size(); ++gene) {
    genes.push_back(prepare(expression.genes[gene], expression.row(gene)));
  }
  return genes;
}

}  // namespace bmrfmi
