// Each lane holds one point of a pair of genes, so a list of edges is as fast per pair as a block of genes.
#include "bmrfmi/dependency/knn_mi.hpp"

#include <bit>

#include "dependency/knn_estimator.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dependency/knn_mi.cpp"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

#include "dependency/knn_search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace bmrfmi::HWY_NAMESPACE {
namespace {

/// Counts the samples of one gene within each point's reach, by looking both ends up in the gene's tree.
class AxisCounter {
 public:
  explicit AxisCounter(const KnnEstimator& estimator)
      : estimator_(estimator), count_(estimator.samples()), top_keys_(count_) {
    std::size_t start = 0;
    do {
      level_starts_.push_back(start);
      start += knn_level_size(top_keys_);
      top_keys_ /= knn_tree_node;
    } while (top_keys_ > most_top_keys);
    top_start_ = start;
  }

  std::int64_t sum_of_digammas(const KnnGene& gene, const Int* centres, const Int* reaches) const {
    const std::size_t count = count_;
    Int* const lows = lows_.get();
    Int* const highs = highs_.get();
    Int* const low_nodes = low_nodes_.get();
    Int* const high_nodes = high_nodes_.get();
    const Int* const top = gene.tree.data() + top_start_;
    for (std::size_t first = 0; first < count; first += lanes) {
      const Vector low = hn::Sub(load(centres + first), load(reaches + first));
      const Vector high = hn::Add(hn::Add(load(centres + first), load(reaches + first)), hn::Set(Tag(), 1));
      Vector low_node = hn::Zero(Tag());
      Vector high_node = hn::Zero(Tag());
#pragma GCC unroll 2
      for (std::size_t key = 0; key < top_keys_; ++key) {
        low_node = hn::Sub(low_node, hn::VecFromMask(Tag(), hn::Gt(low, hn::Set(Tag(), top[key]))));
        high_node = hn::Sub(high_node, hn::VecFromMask(Tag(), hn::Gt(high, hn::Set(Tag(), top[key]))));
      }
      store(low, lows + first);
      store(high, highs + first);
      store(hn::ShiftLeft<node_bits>(low_node), low_nodes + first);
      store(hn::ShiftLeft<node_bits>(high_node), high_nodes + first);
    }
    for (std::size_t level = level_starts_.size() - 1; level > 0; --level) {
      const Int* const keys = gene.tree.data() + level_starts_[level];
      for (std::size_t point = 0; point < count; ++point) {
        low_nodes[point] = static_cast<Int>(keys_below(keys, low_nodes[point], lows[point]) << node_bits);
        high_nodes[point] = static_cast<Int>(keys_below(keys, high_nodes[point], highs[point]) << node_bits);
      }
    }
    const Int* const keys = gene.tree.data();
    std::int64_t sum = 0;
#pragma GCC unroll 2
    for (std::size_t point = 0; point < count; ++point) {
      sum += estimator_.digamma(keys_below(keys, high_nodes[point], highs[point]) -
                                keys_below(keys, low_nodes[point], lows[point]) - 1);
    }
    return sum;
  }

 private:
  static constexpr std::size_t most_top_keys = 24;
  static constexpr int node_bits = std::countr_zero(knn_tree_node);

  /// For a bound that falls in the node that begins at `node_start`.
  static HWY_INLINE std::size_t keys_below(const Int* keys, std::size_t node_start, Int bound) {
    const hn::CappedTag<Int, knn_tree_node> node;
    std::size_t below = node_start;
    for (std::size_t key = 0; key < knn_tree_node; key += hn::Lanes(node)) {
      below += hn::CountTrue(node, hn::Gt(hn::Set(node, bound), hn::LoadU(node, keys + node_start + key)));
    }
    return below;
  }

  const KnnEstimator& estimator_;
  std::size_t count_;
  std::size_t top_keys_;
  std::size_t top_start_;
  std::vector<std::size_t> level_starts_;
  Buffer lows_{count_};
  Buffer highs_{count_};
  Buffer low_nodes_{count_};
  Buffer high_nodes_{count_};
};

template <class Search, class List>
std::vector<float> estimate_with(const KnnEstimator& estimator, std::span<const Edge> pairs,
                                 const List& list) {
  const Points points{estimator.samples()};
  const AxisCounter counter(estimator);
  Search search(points);
  return estimator.estimate(pairs, [&](const KnnGene& x, const KnnGene& y) HWY_ATTR {
    search.arrange(x, y);
    std::int64_t sum = 0;
    for (std::size_t first = 0; first < points.count; first += lanes) {
      Nearest<List> nearest(list, points.count - first, points.log.get());
      search.search(first, nearest);
      Int* const reach_x = points.reach_x.get() + first;
      nearest.finish(reach_x, points.reach_y.get() + first);
      if constexpr (Search::meets_all_along_x) {
        Int counts[lanes];
        store(hn::IfThenElse(hn::FirstN(Tag(), points.count - first), nearest.count_along_x(load(reach_x)),
                             hn::Zero(Tag())),
              counts);
        for (const Int count : counts) sum += estimator.digamma(count);
      }
    }
    if constexpr (!Search::meets_all_along_x)
      sum += counter.sum_of_digammas(x, points.x.get(), points.reach_x.get());
    return sum + counter.sum_of_digammas(y, points.y.get(), points.reach_y.get());
  });
}

template <class List>
std::vector<float> choose_search(const KnnEstimator& estimator, std::span<const Edge> pairs,
                                 const List& list) {
  const std::size_t most_points_for_window = 60 + 900 / list.k;
  return estimator.samples() <= most_points_for_window ? estimate_with<WindowSearch>(estimator, pairs, list)
                                                       : estimate_with<GridSearch>(estimator, pairs, list);
}

}  // namespace

std::vector<float> estimate_pairs(const KnnEstimator& estimator, std::span<const Edge> pairs, std::size_t k) {
  if (k <= ShortList::slots) return choose_search(estimator, pairs, ShortList{k, {}});
  const Buffer room((k + batch) * lanes);
  return choose_search(estimator, pairs, LongList(k, room.get()));
}

}  // namespace bmrfmi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bmrfmi {

HWY_EXPORT(estimate_pairs);

std::vector<float> knn_mi(std::span<const KnnGene> genes, std::span<const Edge> pairs, int k) {
  return HWY_DYNAMIC_DISPATCH(estimate_pairs)(KnnEstimator(genes, k), pairs, k);
}

}  // namespace bmrfmi
#endif
