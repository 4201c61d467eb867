// Two ways to bring each point the candidates for its neighbours: a window that slides along x for few
// points, and a grid of cells for many. Highway includes this file once per instruction set.
#if defined(BMRFMI_KNN_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BMRFMI_KNN_SEARCH_INL
#undef BMRFMI_KNN_SEARCH_INL
#else
#define BMRFMI_KNN_SEARCH_INL
#endif

#include <algorithm>
#include <cmath>

#include "dependency/knn_nearest-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace bmrfmi::HWY_NAMESPACE {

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
  /// Every point within a lane's radius along x alone is among its candidates.
  static constexpr bool meets_all_along_x = true;

  explicit WindowSearch(const Points& points) : points_(points) {
    std::fill_n(points.x.get() - margin, margin, far_left);
    std::fill_n(points.x.get() + points.count, margin, above_all);
  }

  void arrange(const KnnGene& x, const KnnGene& y) const {
    std::copy_n(x.tree.data(), points_.count, points_.x.get());
    Int* const ys = points_.y.get();
#pragma GCC unroll 4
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
  static constexpr bool meets_all_along_x = false;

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

}  // namespace bmrfmi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
