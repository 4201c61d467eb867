// One byte lane per partner gene y. Within each of x's bins, a sample that shares y's bin with t earlier ones
// adds f(t + 1) - f(t) to the sum of f(c) = c log c over the cells. Comparisons give t and byte shuffles look
// the step up, so no table of counts is ever written.
#include <hwy/aligned_allocator.h>

#include <bit>
#include <numeric>
#include <utility>

#include "dependency/plug_in_estimator.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dependency/binned_mi.cpp"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bmrfmi::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

std::vector<float> estimate_block(const Profiles& profiles, std::span<const GeneId> rows,
                                  std::span<const GeneId> columns) {
  return reference_binned_mi_block(profiles, rows, columns);
}

#else

namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<std::uint8_t, 64>;
using WideTag = hn::Repartition<std::uint16_t, Tag>;
using Vector = hn::Vec<Tag>;
constexpr std::size_t lanes = hn::MaxLanes(Tag());
/// The counts that are taken in one pass over the samples.
constexpr std::size_t group = 4;
constexpr std::size_t byte_limit = 255;
constexpr std::size_t table_size = 16;
constexpr std::size_t planes = 3;

/// A gene's samples, bin after bin, as offsets into a panel.
struct SortedGene {
  std::vector<std::uint32_t> bin_sizes;
  std::vector<std::uint32_t> offsets;
  double terms;

  SortedGene(const Profiles& profiles, const PlugInEstimator& estimator, GeneId gene)
      : bin_sizes(estimator.bin_sizes(gene)),
        offsets(profiles.samples),
        terms(estimator.sum_of_terms(bin_sizes)) {
    std::vector<std::uint32_t> next(bin_sizes.size());
    std::exclusive_scan(bin_sizes.begin(), bin_sizes.end(), next.begin(), 0U);
    std::uint32_t offset = 0;
    for (const std::uint8_t bin : profiles.bin_row(gene))
      offsets[next[bin]++] = std::exchange(offset, offset + lanes);
    std::erase(bin_sizes, 0);
  }
};

/// The bins of `lanes` partner genes, sample by sample.
class Panel {
 public:
  Panel(const Profiles& profiles, const PlugInEstimator& estimator, std::span<const GeneId> genes)
      : estimator_(estimator),
        bin_count_(profiles.bin_count),
        bins_(hwy::AllocateAligned<std::uint8_t>(profiles.samples * lanes)) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const GeneId gene = genes[std::min(lane, genes.size() - 1)];
      const std::span<const std::uint8_t> row = profiles.bin_row(gene);
      for (std::size_t sample = 0; sample < row.size(); ++sample) bins_[sample * lanes + lane] = row[sample];
      terms_[lane] = estimator.sum_of_terms(estimator.bin_sizes(gene));
    }
    for (std::size_t plane = 0; plane < planes; ++plane) {
      for (std::size_t earlier = 0; earlier < table_size; ++earlier) {
        tables_[plane][earlier] =
            static_cast<std::uint8_t>(static_cast<std::uint32_t>(step(earlier)) >> (8 * plane));
      }
    }
  }

  void estimate(const SortedGene& x, std::span<float> estimates) const {
    double cells[lanes] = {};
    ByteSums sums;
    const std::uint32_t* offsets = x.offsets.data();
    for (const std::size_t size : x.bin_sizes) {
      if (size > std::min(4 * bin_count_, byte_limit)) {
        add_large_bin({offsets, size}, cells);
      } else {
        if (sums.added + size > byte_limit) sums.move_to(cells);
        add_bin({offsets, size}, sums, cells);
      }
      offsets += size;
    }
    sums.move_to(cells);
    for (std::size_t lane = 0; lane < estimates.size(); ++lane)
      estimates[lane] = estimator_.estimate(cells[lane], x.terms, terms_[lane]);
  }

 private:
  /// Sums of up to 256 three-byte numbers per lane. Two lanes share 16 bits, in which the odd lane's bytes
  /// are also summed alone, so that the even lane's sum can be recovered.
  struct ByteSums {
    hn::Vec<WideTag> both[planes] = {};
    hn::Vec<WideTag> odd[planes] = {};
    std::size_t added = 0;

    HWY_INLINE void add(std::size_t plane, Vector bytes) {
      both[plane] = hn::Add(both[plane], hn::BitCast(WideTag(), bytes));
      odd[plane] = hn::Add(odd[plane], hn::ShiftRight<8>(hn::BitCast(WideTag(), bytes)));
    }

    HWY_INLINE void move_to(double (&totals)[lanes]) {
      std::uint16_t sums[planes][lanes];
      for (std::size_t plane = 0; plane < planes; ++plane) {
        hn::StoreInterleaved2(hn::Sub(both[plane], hn::ShiftLeft<8>(odd[plane])), odd[plane], WideTag(),
                              sums[plane]);
      }
      for (std::size_t lane = 0; lane < lanes; ++lane)
        totals[lane] += (sums[0][lane] + 0x100 * sums[1][lane]) + 0x1p16 * sums[2][lane];
      *this = {};
    }
  };

  double step(std::size_t earlier) const { return estimator_.term(earlier + 1) - estimator_.term(earlier); }

  HWY_INLINE Vector bins_at(std::uint32_t offset) const { return hn::Load(Tag(), bins_.get() + offset); }

  static HWY_INLINE void count_if_equal(Vector a, Vector b, Vector& count) {
    count = hn::Sub(count, hn::VecFromMask(Tag(), hn::Eq(a, b)));
  }

  /// Counts the samples that fall in each of `bins`.
  template <std::size_t Count>
  HWY_INLINE void count(std::span<const std::uint32_t> offsets, const Vector (&bins)[Count],
                        Vector (&counts)[Count]) const {
    for (const std::uint32_t offset : offsets) {
      for (std::size_t member = 0; member < Count; ++member)
        count_if_equal(bins_at(offset), bins[member], counts[member]);
    }
  }

  HWY_INLINE void add_bin(std::span<const std::uint32_t> offsets, ByteSums& sums,
                          double (&cells)[lanes]) const {
    // The first sample adds nothing.
    std::size_t first = 1;
    for (; first + group <= offsets.size(); first += group)
      add_samples<group>(offsets.first(first + group), sums, cells);
    for (; first < offsets.size(); ++first) add_samples<1>(offsets.first(first + 1), sums, cells);
    sums.added += offsets.size();
  }

  /// Adds the steps of the last `Count` samples.
  template <std::size_t Count>
  HWY_INLINE void add_samples(std::span<const std::uint32_t> offsets, ByteSums& sums,
                              double (&cells)[lanes]) const {
    Vector bins[Count];
    Vector earlier[Count] = {};
    for (std::size_t member = 0; member < Count; ++member) {
      bins[member] = bins_at(offsets.last(Count)[member]);
      for (std::size_t other = 0; other < member; ++other)
        count_if_equal(bins[other], bins[member], earlier[member]);
    }
    count(offsets.first(offsets.size() - Count), bins, earlier);
    if (offsets.size() > table_size) {
      Vector any = earlier[0];
      for (const Vector each : earlier) any = hn::Or(any, each);
      if (HWY_UNLIKELY(!hn::AllTrue(Tag(), is_small(any)))) {
        for (Vector& each : earlier) each = take_large_counts(each, cells);
      }
    }
    for (std::size_t plane = 0; plane < planes; ++plane) {
      const Vector table = hn::LoadDup128(Tag(), tables_[plane]);
      for (const Vector each : earlier) sums.add(plane, hn::TableLookupBytes(table, each));
    }
  }

  static HWY_INLINE hn::Mask<Tag> is_small(Vector counts) {
    return hn::Eq(hn::And(counts, hn::Set(Tag(), 0xf0)), hn::Zero(Tag()));
  }

  /// Adds the steps that the tables lack, and returns the other counts.
  HWY_INLINE Vector take_large_counts(Vector counts, double (&cells)[lanes]) const {
    std::uint8_t values[lanes];
    hn::StoreU(counts, Tag(), values);
    std::uint8_t flags[8] = {};
    hn::StoreMaskBits(Tag(), hn::Not(is_small(counts)), flags);
    for (auto large = std::bit_cast<std::uint64_t>(flags); large != 0; large &= large - 1) {
      const int lane = std::countr_zero(large);
      cells[lane] += step(values[lane]);
    }
    return hn::IfThenElseZero(is_small(counts), counts);
  }

  /// Ties can fill a bin so far that it is cheaper to count each of y's bins.
  void add_large_bin(std::span<const std::uint32_t> offsets, double (&cells)[lanes]) const {
    for (std::size_t bin = 0; bin < bin_count_; bin += group) {
      Vector bins[group];
      for (std::size_t member = 0; member < group; ++member)
        bins[member] = hn::Set(Tag(), static_cast<std::uint8_t>(bin + member));
      std::uint32_t totals[group][lanes] = {};
      for (std::size_t first = 0; first < offsets.size(); first += byte_limit) {
        Vector counts[group] = {};
        count(offsets.subspan(first, std::min(byte_limit, offsets.size() - first)), bins, counts);
        for (std::size_t member = 0; member < group; ++member) {
          std::uint8_t values[lanes];
          hn::StoreU(counts[member], Tag(), values);
          for (std::size_t lane = 0; lane < lanes; ++lane) totals[member][lane] += values[lane];
        }
      }
      for (const auto& counts : totals) {
        for (std::size_t lane = 0; lane < lanes; ++lane) cells[lane] += estimator_.term(counts[lane]);
      }
    }
  }

  const PlugInEstimator& estimator_;
  std::size_t bin_count_;
  hwy::AlignedFreeUniquePtr<std::uint8_t[]> bins_;
  double terms_[lanes];
  alignas(table_size) std::uint8_t tables_[planes][table_size];
};

}  // namespace

std::vector<float> estimate_block(const Profiles& profiles, std::span<const GeneId> rows,
                                  std::span<const GeneId> columns) {
  const PlugInEstimator estimator(profiles);
  std::vector<SortedGene> sorted;
  sorted.reserve(rows.size());
  for (const GeneId gene : rows) sorted.emplace_back(profiles, estimator, gene);
  std::vector<float> block(rows.size() * columns.size());
  for (std::size_t left = 0; left < columns.size(); left += lanes) {
    const std::size_t used = std::min(lanes, columns.size() - left);
    const Panel panel(profiles, estimator, columns.subspan(left, used));
    for (std::size_t row = 0; row < rows.size(); ++row)
      panel.estimate(sorted[row], {&block[row * columns.size() + left], used});
  }
  return block;
}

#endif

}  // namespace bmrfmi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bmrfmi {

HWY_EXPORT(estimate_block);

std::vector<float> binned_mi_block(const Profiles& profiles, std::span<const GeneId> rows,
                                   std::span<const GeneId> columns) {
  return HWY_DYNAMIC_DISPATCH(estimate_block)(profiles, rows, columns);
}

}  // namespace bmrfmi
#endif
