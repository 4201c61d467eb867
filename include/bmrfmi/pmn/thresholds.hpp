// What a sample of pairs says about thresholds, before all pairs are computed.
#pragma once

#include <optional>
#include <vector>

#include "bmrfmi/pmn/network.hpp"

namespace bmrfmi {

struct PairValues {
  std::vector<float> pcc;
  std::vector<float> mi;

  void append(const PairValues& more);

  BMRFMI_FIELDS(pcc, mi)
};

struct PairSample {
  /// About two million pairs, or all of them if there are no more.
  PairValues observed;
  /// As many pairs of genes made independent by shuffling their samples within each cohort.
  PairValues shuffled;

  BMRFMI_FIELDS(observed, shuffled)
};

std::size_t sample_part_count(std::size_t genes);

/// The sample is these parts, appended in order.
PairSample sample_part(const Profiles& profiles, std::uint64_t random_seed, std::size_t index);

struct ThresholdAdvice {
  /// What independent genes reach.
  Thresholds chance;
  /// Keeps the top 0.2% of pairs under each measure (at least as many pairs as genes), unless that is below
  /// chance. Both are rounded up to four decimals.
  Thresholds automatic;
};

ThresholdAdvice advise_thresholds(const PairSample& sample, std::size_t genes, std::size_t samples,
                                  bool is_signed);

/// Throws InputError if the thresholds would link so many pairs that they must be a mistake.
void check_edge_count(const PairSample& sample, std::size_t genes, const Thresholds& thresholds,
                      const Thresholds& automatic);

}  // namespace bmrfmi
