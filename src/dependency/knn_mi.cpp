// Each lane holds one point of a pair of genes, so a list of edges is as fast per pair as a block of genes.
// Few points are searched in a window that slides along x, many in a grid of cells.
#include "bmrfmi/dependency/knn_mi.hpp"

#include <algorithm>
#include <cmath>

#include "dependency/knn_estimator.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dependency/knn_mi.cpp"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

#include "dependency/knn_nearest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace bmrfmi::HWY_NAMESPACE {
namespace {

constexpr std::size_t cell = std::max(batch, lanes);
constexpr std::size_t margin = 2 * cell + 2 * batch;
/// Out of every point's reach, yet no difference overflows.
constexpr Int far_left = -knn_coordinate_limit;

class Buffer {
 public:
  explicit Buffer(std::size_t size) : memory_(size + 5 * margin), start_(memory_.data() + 2 * margin) {
    start_ += lanes - reinterpret_cast<std::uintptr_t>(start_) / sizeof(Int) % lanes;
  }
  Buffer(const Buffer&) = delete;
  /// Aligned for vectors, with a margin on both sides.
  Int* get() const { return start_; }

 private:
  std::vector<Int> memory_;
  Int* start_;
};

/// The points of one pair in the order of the search, and how far each one's neighbours reach on each axis.
struct Points {
  std::size_t count;
  Buffer x{count};
  Buffer y{count};
  Buffer reach_x{count};
  Buffer reach_y{count};
  Buffer log{2 * lanes * (count + 2 * margin)};
};

/// Points in order of x. Each lane meets the points 1, 2, 3, ... places to either side of its own.
class WindowSearch {
 public:
  explicit WindowSearch(const Points& points) : points_(points) {
    std::fill_n(points.x.get() - margin, margin, far_left);
    std::fill_n(points.x.get() + points.count, margin, above_all);
  }

  void arrange(const KnnGene& x, const KnnGene& y) const {
    std::copy_n(x.tree.data(), points_.count, points_.x.get());
    Int* const ys = points_.y.get();
    for (std::size_t rank = 0; rank < points_.count; ++rank) ys[rank] = y.coordinates[x.order[rank]];
  }

  template <class List>
  HWY_INLINE void search(std::size_t first, Nearest<List>& nearest) const {
    const Int* const xs = points_.x.get() + first;
    const Int* const ys = points_.y.get() + first;
    const Vector x = load(xs);
    const Vector y = load(ys);
    std::size_t left = 1;
    std::size_t right = 1;
    for (bool goes_left = true, goes_right = true; goes_left || goes_right;) {
      if (goes_left) {
        nearest.add([&](std::size_t step, Vector& dx, Vector& dy) HWY_ATTR {
          dx = hn::Sub(x, load(xs - left - step));
          dy = hn::Abs(hn::Sub(y, load(ys - left - step)));
        });
        left += batch;
      }
      if (goes_right) {
        nearest.add([&](std::size_t step, Vector& dx, Vector& dy) HWY_ATTR {
          dx = hn::Sub(load(xs + right + step), x);
          dy = hn::Abs(hn::Sub(y, load(ys + right + step)));
        });
        right += batch;
      }
      goes_left = nearest.reaches(hn::Sub(x, load(xs - left)));
      goes_right = nearest.reaches(hn::Sub(load(xs + right), x));
    }
  }

 private:
  const Points& points_;
};

/// Points in strips of x, each in order of y and cut into cells. The lanes hold the points of one cell, and
/// meet the cells around it.
class GridSearch {
 public:
  explicit GridSearch(const Points& points)
      : points_(points),
        strip_size_(cell * static_cast<std::size_t>(std::sqrt(static_cast<double>(points.count) / cell) + 1)),
        strip_of_sample_(points.count),
        strip_ends_((points.count + strip_size_ - 1) / strip_size_) {
    std::fill_n(points.x.get() + points.count, margin, far_left);
    std::fill_n(points.y.get() + points.count, margin, knn_coordinate_limit - 1);
  }

  void arrange(const KnnGene& x, const KnnGene& y) {
    const std::size_t count = points_.count;
    if (sorted_x_ != x.tree.data()) {
      sorted_x_ = x.tree.data();
      for (std::uint32_t strip = 0; strip < strip_ends_.size(); ++strip) {
        for (std::size_t rank = strip * strip_size_, end = end_of(rank); rank < end; ++rank)
          strip_of_sample_[x.order[rank]] = strip;
      }
    }
    for (std::size_t strip = 0; strip < strip_ends_.size(); ++strip) strip_ends_[strip] = strip * strip_size_;
    for (std::size_t rank = 0; rank < count; ++rank) {
      const std::uint32_t sample = y.order[rank];
      const std::size_t point = strip_ends_[strip_of_sample_[sample]]++;
      points_.x.get()[point] = x.coordinates[sample];
      points_.y.get()[point] = y.tree[rank];
    }
  }

  template <class List>
  HWY_INLINE void search(std::size_t first, Nearest<List>& nearest) const {
    const Int* const xs = points_.x.get();
    const Int* const ys = points_.y.get();
    const Vector x = load(xs + first);
    const Vector y = load(ys + first);
    const auto at = [](Int coordinate) HWY_ATTR { return hn::Set(Tag(), coordinate); };
    const auto meet = [&](std::size_t start, auto may_hold_self) HWY_ATTR __attribute__((always_inline)) {
      nearest.add([&](std::size_t step, Vector& dx, Vector& dy) HWY_ATTR {
        dx = hn::Abs(hn::Sub(x, at(xs[start + step])));
        dy = hn::Abs(hn::Sub(y, at(ys[start + step])));
        if (may_hold_self) {
          const auto is_self =
              hn::Eq(hn::Iota(Tag(), static_cast<Int>(first - start)), at(static_cast<Int>(step)));
          dx = hn::IfThenElse(is_self, at(above_all), dx);
        }
      });
    };
    // Meets the batches from `above` up and those before `below` down, in a strip that is `gap` away.
    const auto walk = [&](std::size_t strip, Vector gap, std::size_t below, std::size_t above) HWY_ATTR
        __attribute__((always_inline)) {
      for (const std::size_t end = end_of(strip); above < end; above += batch) {
        const Vector ahead = hn::Max(gap, hn::Sub(at(ys[above]), y));
        if (!nearest.reaches(ahead)) break;
        if (nearest.reaches(hn::Max(ahead, hn::Sub(y, at(ys[above + batch - 1])))))
          meet(above, std::false_type());
      }
      for (; below > strip; below -= batch) {
        const Vector ahead = hn::Max(gap, hn::Sub(y, at(ys[below - 1])));
        if (!nearest.reaches(ahead)) break;
        if (nearest.reaches(hn::Max(ahead, hn::Sub(at(ys[below - batch]), y))))
          meet(below - batch, std::false_type());
      }
    };

    const std::size_t own_cell = first / cell * cell;
    const std::size_t row = own_cell % strip_size_;
    const std::size_t own_strip = own_cell - row;
    for (std::size_t start = own_cell; start < own_cell + cell; start += batch) meet(start, std::true_type());
    walk(own_strip, hn::Zero(Tag()), own_cell, own_cell + cell);
    for (std::size_t strip = own_strip + strip_size_; strip < points_.count; strip += strip_size_) {
      const Vector gap = hn::Sub(at(sorted_x_[strip]), x);
      if (!nearest.reaches(gap)) break;
      const std::size_t start = std::min(strip + row, points_.count / batch * batch);
      walk(strip, gap, start, start);
    }
    for (std::size_t strip = own_strip; strip > 0;) {
      const Vector gap = hn::Sub(x, at(sorted_x_[strip - 1]));
      if (!nearest.reaches(gap)) break;
      strip -= strip_size_;
      walk(strip, gap, strip + row, strip + row);
    }
  }

 private:
  std::size_t end_of(std::size_t strip) const { return std::min(strip + strip_size_, points_.count); }

  const Points& points_;
  std::size_t strip_size_;
  std::vector<std::uint32_t> strip_of_sample_;
  std::vector<std::size_t> strip_ends_;
  const Int* sorted_x_ = nullptr;
};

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
    for (std::size_t first = 0; first < points.count; first += lanes) {
      Nearest<List> nearest(list, points.count - first, points.log.get());
      search.search(first, nearest);
      nearest.finish(points.reach_x.get() + first, points.reach_y.get() + first);
    }
    return counter.sum_of_digammas(x, points.x.get(), points.reach_x.get()) +
           counter.sum_of_digammas(y, points.y.get(), points.reach_y.get());
  });
}

template <class List>
std::vector<float> choose_search(const KnnEstimator& estimator, std::span<const Edge> pairs,
                                 const List& list) {
  const std::size_t most_points_for_window = 60 + 750 / list.k;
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
