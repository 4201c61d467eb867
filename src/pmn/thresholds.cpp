#include "bmrfmi/pmn/thresholds.hpp"

#include <fmt/format.h>
#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <numeric>

#include "bmrfmi/core/error.hpp"
#include "bmrfmi/core/portable_math.hpp"
#include "bmrfmi/core/random.hpp"
#include "bmrfmi/stats/distributions.hpp"

namespace bmrfmi {
namespace {

constexpr std::size_t sampled_tiles = 32;
constexpr double top_share = 0.002;
/// The chance that any of all pairs passes, if the genes are independent and well-behaved.
constexpr double family_error = 0.05;
/// The share of edges that shuffled genes may account for, however heavy their tails.
constexpr double false_share = 0.01;
constexpr double absurd_share = 0.05;
constexpr double affordable_edges = 1e6;
constexpr double steps_per_unit = 1e4;

double pair_count(std::size_t genes) {
  return static_cast<double>(genes) * static_cast<double>(genes - 1) / 2;
}

bool is_sampled_whole(std::size_t genes) {
  return pair_count(genes) <= sampled_tiles * pmn_tile_side * pmn_tile_side;
}

PairValues measure(const Profiles& profiles, std::span<const GeneId> rows, std::span<const GeneId> columns) {
  return {pearson_block(profiles, rows, columns), binned_mi_block(profiles, rows, columns)};
}

PairValues measure_tile(const Profiles& profiles, const Tile& tile) {
  const PairValues block = measure(profiles, tile.rows.genes(), tile.columns.genes());
  PairValues values;
  tile.for_each_pair([&](Edge, std::size_t cell) {
    values.pcc.push_back(block.pcc[cell]);
    values.mi.push_back(block.mi[cell]);
  });
  return values;
}

PairValues measure_halves(const Profiles& profiles, std::span<const GeneId> genes) {
  return measure(profiles, genes.first(pmn_tile_side), genes.last(pmn_tile_side));
}

/// Enough random genes for one tile, each with its samples shuffled.
Profiles shuffled_genes(const Profiles& profiles, Random& random) {
  Profiles shuffled{profiles.cohort_sizes, profiles.samples, profiles.bin_count, {}, {}};
  std::vector<std::uint32_t> order(profiles.samples);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t copy = 0; copy < 2 * pmn_tile_side; ++copy) {
    std::size_t first = 0;
    for (const std::size_t size : profiles.cohort_sizes) {
      random.shuffle(std::span(order).subspan(first, size));
      first += size;
    }
    const GeneId gene = random.below(profiles.gene_count());
    for (const std::uint32_t sample : order) {
      shuffled.unit_values.push_back(profiles.unit_row(gene)[sample]);
      shuffled.bins.push_back(profiles.bin_row(gene)[sample]);
    }
  }
  return shuffled;
}

std::vector<float> largest_first(std::vector<float> values, bool is_signed = true) {
  const Thresholds rule{0, 0, is_signed};
  for (float& value : values) value = rule.strength(value);
  hwy::Sorter()(values.data(), values.size(), hwy::SortDescending());
  return values;
}

/// The |r| that independent normal genes exceed with probability `p`.
double normal_pcc_reach(double p, std::size_t samples) {
  const auto df = static_cast<double>(samples - 2);
  double low = 0;
  double high = 1;
  while (high - low > 0.1 / steps_per_unit) {
    const double r = (low + high) / 2;
    (log_two_sided_p(r * std::sqrt(df / (1 - r * r)), df) > portable_log(p) ? low : high) = r;
  }
  return high;
}

/// The MI that shuffled genes exceed with probability `p`, with the tail continued as an exponential one.
/// The true tail falls faster, so this errs upwards.
double shuffled_mi_reach(double p, const std::vector<float>& shuffled) {
  const double near = shuffled[shuffled.size() / 1'000];
  const double far = shuffled[shuffled.size() / 100'000];
  return far + (far - near) * portable_log(1e-5 / p) / portable_log(100);
}

struct Levels {
  double chance;
  double automatic;
};

Levels choose_levels(const std::vector<float>& observed, const std::vector<float>& shuffled,
                     double kept_share, double reach) {
  const auto kept = std::min<std::size_t>(std::lround(kept_share * static_cast<double>(observed.size())),
                                          observed.size() - 1);
  const double allowed_per_edge =
      false_share * static_cast<double>(shuffled.size()) / static_cast<double>(observed.size());
  double level = shuffled.front();
  for (std::size_t false_pairs = 1, edges = 0; false_pairs < shuffled.size() / 100; ++false_pairs) {
    while (edges < kept && observed[edges] > shuffled[false_pairs]) ++edges;
    if (static_cast<double>(false_pairs) <= allowed_per_edge * static_cast<double>(edges))
      level = shuffled[false_pairs];
  }
  const auto round_up = [](double value) { return std::ceil(value * steps_per_unit) / steps_per_unit; };
  const double chance = std::max(level, reach);
  return {round_up(chance), round_up(std::max<double>(chance, observed[kept]))};
}

}  // namespace

void PairValues::append(const PairValues& more) {
  pcc.insert(pcc.end(), more.pcc.begin(), more.pcc.end());
  mi.insert(mi.end(), more.mi.begin(), more.mi.end());
}

std::size_t sample_part_count(std::size_t genes) {
  return sampled_tiles + (is_sampled_whole(genes) ? Tiling(genes, pmn_tile_side).size() : sampled_tiles);
}

PairSample sample_part(const Profiles& profiles, std::uint64_t random_seed, std::size_t index) {
  Random random(random_seed, "pair sample", index);
  if (index < sampled_tiles) {
    return {{}, measure_halves(shuffled_genes(profiles, random), GeneRange{0, 2 * pmn_tile_side}.genes())};
  }
  const auto count = static_cast<GeneId>(profiles.gene_count());
  if (is_sampled_whole(count))
    return {measure_tile(profiles, Tiling(count, pmn_tile_side)[index - sampled_tiles]), {}};
  GeneSet genes = GeneRange{0, count}.genes();
  random.shuffle(std::span(genes));
  return {measure_halves(profiles, genes), {}};
}

ThresholdAdvice advise_thresholds(const PairSample& sample, std::size_t genes, std::size_t samples,
                                  bool is_signed) {
  const double kept_share = std::max(top_share, static_cast<double>(genes) / pair_count(genes));
  const double p = family_error / pair_count(genes);
  const Levels pcc = choose_levels(largest_first(sample.observed.pcc, is_signed),
                                   largest_first(sample.shuffled.pcc, is_signed), kept_share,
                                   normal_pcc_reach(is_signed ? 2 * p : p, samples));
  const std::vector<float> shuffled_mi = largest_first(sample.shuffled.mi);
  const Levels mi = choose_levels(largest_first(sample.observed.mi), shuffled_mi, kept_share,
                                  shuffled_mi_reach(p, shuffled_mi));
  return {{pcc.chance, mi.chance, is_signed}, {pcc.automatic, mi.automatic, is_signed}};
}

void check_edge_count(const PairSample& sample, std::size_t genes, const Thresholds& thresholds,
                      const Thresholds& automatic) {
  const auto& [pcc, mi] = sample.observed;
  double by_pcc = 0;
  double by_mi = 0;
  for (std::size_t pair = 0; pair < pcc.size(); ++pair) {
    by_pcc += thresholds.passes_pcc(pcc[pair]) ? 1 : 0;
    by_mi += thresholds.passes_mi(mi[pair]) ? 1 : 0;
  }
  const bool is_pcc = by_pcc >= by_mi;
  const double share = std::max(by_pcc, by_mi) / static_cast<double>(pcc.size());
  const double edges = share * pair_count(genes);
  if (share <= absurd_share || edges <= affordable_edges) return;
  throw InputError(
      fmt::format("{} is {}, which would link about {:.0f}% of all pairs of genes ({:.1f} million edges). "
                  "Raise it, or use auto, which gives {}",
                  is_pcc ? "pmn.pcc" : "pmn.mi", is_pcc ? thresholds.pcc : thresholds.mi, 100 * share,
                  edges / 1e6, is_pcc ? automatic.pcc : automatic.mi));
}

}  // namespace bmrfmi
