#include "bmrfmi/stats/roc.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace bmrfmi {
namespace {

struct Counts {
  double negatives = 0;
  double positives = 0;
};

/// How many reach each distinct score, after a first entry of zeros.
std::vector<Counts> counts_by_threshold(std::span<const double> scores,
                                        std::span<const std::uint8_t> is_positive) {
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater{}, [&](std::size_t item) { return scores[item]; });
  std::vector<Counts> counts(1);
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    if (rank == 0 || scores[order[rank]] != scores[order[rank - 1]]) counts.push_back(counts.back());
    ++(is_positive[order[rank]] ? counts.back().positives : counts.back().negatives);
  }
  return counts;
}

}  // namespace

std::vector<RocPoint> roc_curve(std::span<const double> scores, std::span<const std::uint8_t> is_positive) {
  const std::vector<Counts> counts = counts_by_threshold(scores, is_positive);
  std::vector<RocPoint> curve;
  curve.reserve(counts.size());
  for (const Counts& count : counts) {
    curve.push_back({count.negatives / counts.back().negatives, count.positives / counts.back().positives});
  }
  return curve;
}

double area_under_roc(std::span<const double> scores, std::span<const std::uint8_t> is_positive) {
  const std::vector<Counts> counts = counts_by_threshold(scores, is_positive);
  double pairs_won = 0;
  for (std::size_t step = 1; step < counts.size(); ++step) {
    const Counts& before = counts[step - 1];
    pairs_won +=
        (counts[step].negatives - before.negatives) * (counts[step].positives + before.positives) / 2;
  }
  return pairs_won / (counts.back().negatives * counts.back().positives);
}

}  // namespace bmrfmi
