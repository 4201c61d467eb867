#include <algorithm>
#include <cstdlib>

#include "dependency/knn_estimator.hpp"

namespace bmrfmi {
namespace {

std::vector<std::int32_t> distances_from(std::size_t sample, const KnnGene& gene) {
  std::vector<std::int32_t> distances;
  for (std::size_t other = 0; other < gene.coordinates.size(); ++other) {
    if (other != sample) distances.push_back(std::abs(gene.coordinates[other] - gene.coordinates[sample]));
  }
  return distances;
}

}  // namespace

std::vector<float> reference_knn_mi(std::span<const KnnGene> genes, std::span<const Edge> pairs, int k) {
  const KnnEstimator estimator(genes, k);
  return estimator.estimate(pairs, [&](const KnnGene& x, const KnnGene& y) {
    std::int64_t sum = 0;
    for (std::size_t sample = 0; sample < estimator.samples(); ++sample) {
      const std::vector<std::int32_t> axes[] = {distances_from(sample, x), distances_from(sample, y)};
      std::vector<std::int32_t> joint(axes[0].size());
      for (std::size_t other = 0; other < joint.size(); ++other)
        joint[other] = std::max(axes[0][other], axes[1][other]);
      std::vector<std::int32_t> ranked = joint;
      std::nth_element(ranked.begin(), ranked.begin() + k - 1, ranked.end());
      for (const std::vector<std::int32_t>& axis : axes) {
        std::int32_t reach = 0;
        for (std::size_t other = 0; other < joint.size(); ++other) {
          if (joint[other] <= ranked[k - 1]) reach = std::max(reach, axis[other]);
        }
        sum += estimator.digamma(
            std::count_if(axis.begin(), axis.end(), [&](auto along) { return along <= reach; }));
      }
    }
    return sum;
  });
}

}  // namespace bmrfmi
