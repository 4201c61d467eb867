// The k nearest neighbours of one point per lane, among candidates that arrive in batches.
// Highway includes this file once per instruction set.
#if defined(BMRFMI_KNN_NEAREST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BMRFMI_KNN_NEAREST_INL
#undef BMRFMI_KNN_NEAREST_INL
#else
#define BMRFMI_KNN_NEAREST_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <limits>

#include "bmrfmi/dependency/knn_mi.hpp"

HWY_BEFORE_NAMESPACE();
namespace bmrfmi::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Int = std::int32_t;
using Tag = hn::CappedTag<Int, 16>;
using Vector = hn::Vec<Tag>;
constexpr std::size_t lanes = hn::MaxLanes(Tag());
constexpr std::size_t batch = 8;
constexpr Int below_all = std::numeric_limits<Int>::min();
constexpr Int above_all = std::numeric_limits<Int>::max();

HWY_INLINE Vector load(const Int* from) {
  return hn::LoadU(Tag(), from);
}

HWY_INLINE void store(Vector values, Int* to) {
  hn::StoreU(values, Tag(), to);
}

HWY_INLINE void order_pair(Vector& low, Vector& high) {
  const Vector least = hn::Min(low, high);
  high = hn::Max(low, high);
  low = least;
}

/// Batcher's sorting network.
HWY_INLINE void sort_batch(Vector (&values)[batch]) {
  constexpr int steps[][2] = {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6}, {5, 7}, {1, 2}, {5, 6},
                              {0, 4}, {1, 5}, {2, 6}, {3, 7}, {2, 4}, {3, 5}, {1, 2}, {3, 4}, {5, 6}};
#pragma GCC unroll 19
  for (const auto& step : steps) order_pair(values[step[0]], values[step[1]]);
}

/// Merges a batch into `kept`: each lane's smallest distances so far, largest first.
template <std::size_t Slots>
HWY_INLINE void insert_batch(Vector* HWY_RESTRICT kept, Vector (&distances)[batch]) {
#pragma GCC unroll 8
  for (Vector distance : distances) {
#pragma GCC unroll 8
    for (std::size_t slot = Slots; slot > 0; --slot) order_pair(kept[slot - 1], distance);
  }
}

/// The same for `batch` slots or more. The minima rise and then fall, so a bitonic merge sorts them.
/// `Slots` is `slots` if that is known when compiling, else 0.
template <std::size_t Slots>
void merge_batch(Vector* HWY_RESTRICT kept, std::size_t slots, Vector (&distances)[batch]) {
  if constexpr (Slots > 0 && Slots < batch) return insert_batch<Slots>(kept, distances);
  sort_batch(distances);
#pragma GCC unroll 8
  for (std::size_t slot = 0; slot < batch; ++slot) kept[slot] = hn::Min(kept[slot], distances[slot]);
  if constexpr (Slots > 0) {
#pragma GCC unroll 8
    for (std::size_t gap = std::bit_floor(Slots - 1); gap > 0; gap /= 2) {
#pragma GCC unroll 32
      for (std::size_t slot = 0; slot < Slots - gap; ++slot) {
        if ((slot & gap) == 0) order_pair(kept[slot + gap], kept[slot]);
      }
    }
  } else {
    for (std::size_t gap = std::bit_floor(slots - 1); gap > 0; gap /= 2) {
      for (std::size_t slot = 0; slot < slots - gap; slot = (slot + 1 + gap) & ~gap)
        order_pair(kept[slot + gap], kept[slot]);
    }
  }
}

/// Spare slots hold a distance below any other, so a list serves any k up to its length.
HWY_INLINE void clear_list(Vector* kept, std::size_t slots, std::size_t k, Vector radius) {
  for (std::size_t slot = 0; slot < slots; ++slot) kept[slot] = slot < k ? radius : hn::Set(Tag(), below_all);
}

/// For the usual k, in registers.
struct ShortList {
  static constexpr std::size_t slots = 3;
  std::size_t k;
  Vector kept[slots];

  /// A knockout. Two losers of one round and their winners would make four, so only each round's best loser
  /// can be among the nearest three, and it is not the nearest.
  HWY_INLINE void add(Vector (&distances)[batch]) {
#pragma GCC unroll 4
    for (std::size_t half = batch / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
      for (std::size_t match = 0; match < half; ++match) {
        order_pair(distances[match], distances[half + match]);
        distances[half] = hn::Min(distances[half], distances[half + match]);
      }
    }
    order_pair(kept[2], distances[0]);
#pragma GCC unroll 4
    for (const int finalist : {4, 2, 1, 0}) {
      order_pair(kept[1], distances[finalist]);
      order_pair(kept[0], distances[finalist]);
    }
  }
};

struct LongList {
  std::size_t k;
  std::size_t slots;
  Vector* kept;
  decltype(&merge_batch<0>) merge = merge_batch<0>;

  /// `room` holds k + batch vectors.
  LongList(std::size_t wanted, Int* room) : k(wanted), slots(wanted), kept(reinterpret_cast<Vector*>(room)) {
    use_if_enough<20>(), use_if_enough<16>(), use_if_enough<12>(), use_if_enough<8>(), use_if_enough<5>();
  }

  template <std::size_t Slots>
  void use_if_enough() {
    if (k > Slots) return;
    slots = Slots;
    merge = merge_batch<Slots>;
  }

  HWY_INLINE void add(Vector (&distances)[batch]) const { merge(kept, slots, distances); }
};

template <class List>
class Nearest {
 public:
  /// Only the first `points` lanes look for neighbours. `log` has room for two vectors per candidate.
  HWY_INLINE Nearest(const List& list, std::size_t points, Int* log) : list_(list), log_(log), log_end_(log) {
    const Vector radius = hn::IfThenElse(hn::FirstN(Tag(), points), hn::Set(Tag(), knn_coordinate_limit - 1),
                                         hn::Set(Tag(), below_all));
    clear_list(list_.kept, list_.slots, list_.k, radius);
  }

  /// Whether a candidate at this distance could be a neighbour in any lane.
  HWY_INLINE bool reaches(Vector distance) const {
    return !hn::AllTrue(Tag(), hn::Gt(distance, list_.kept[0]));
  }

  /// `measure(i, dx, dy)` gives the distances to the batch's candidate i along each axis.
  template <class Measure>
  HWY_INLINE void add(Measure measure) {
    Vector distances[batch];
    Int* const log = log_end_;
#pragma GCC unroll 8
    for (std::size_t candidate = 0; candidate < batch; ++candidate) {
      Vector dx;
      Vector dy;
      measure(candidate, dx, dy);
      store(dx, log + 2 * candidate * lanes);
      store(dy, log + (2 * candidate + 1) * lanes);
      distances[candidate] = hn::Max(dx, dy);
    }
    log_end_ += 2 * batch * lanes;
    list_.add(distances);
  }

  /// Stores the neighbours' largest distance along each axis.
  HWY_INLINE void finish(Int* reach_x, Int* reach_y) const {
    const Vector radius = list_.kept[0];
    Vector widest_x = hn::Zero(Tag());
    Vector widest_y = hn::Zero(Tag());
    for (const Int* log = log_; log != log_end_; log += 2 * batch * lanes) {
#pragma GCC unroll 8
      for (std::size_t candidate = 0; candidate < batch; ++candidate) {
        const Vector dx = load(log + 2 * candidate * lanes);
        const Vector dy = load(log + (2 * candidate + 1) * lanes);
        const auto is_beyond = hn::Gt(hn::Max(dx, dy), radius);
        widest_x = hn::Max(widest_x, hn::IfThenZeroElse(is_beyond, dx));
        widest_y = hn::Max(widest_y, hn::IfThenZeroElse(is_beyond, dy));
      }
    }
    store(widest_x, reach_x);
    store(widest_y, reach_y);
  }

  /// How many of the candidates lie within `reach` along x.
  HWY_INLINE Vector count_along_x(Vector reach) const {
    Vector within = hn::Set(Tag(), static_cast<Int>((log_end_ - log_) / (2 * lanes)));
    for (const Int* log = log_; log != log_end_; log += 2 * batch * lanes) {
#pragma GCC unroll 8
      for (std::size_t candidate = 0; candidate < batch; ++candidate) {
        within = hn::Add(within, hn::VecFromMask(Tag(), hn::Gt(load(log + 2 * candidate * lanes), reach)));
      }
    }
    return within;
  }

 private:
  List list_;
  Int* log_;
  Int* log_end_;
};

}  // namespace bmrfmi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
