#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "bmrfmi/core/random.hpp"
#include "bmrfmi/search/null_model.hpp"
#include "bmrfmi/search/seeds.hpp"

namespace bmrfmi {

struct Annealed {
  /// The best subnetwork seen, sorted.
  GeneSet genes;
  std::uint64_t scored_proposals = 0;
};

/// search.steps, or for `auto` a number that grows with max_size and lambda.
int step_budget(const ScoreOptions& score, const SearchOptions& search);

/// Simulated annealing on the normalised score, for one z vector and any number of seeds.
class Annealer {
 public:
  virtual ~Annealer() = default;
  virtual Annealed run(const Region& region, Random random) = 0;
};

/// The annealer refers to the first three arguments.
std::unique_ptr<Annealer> make_annealer(const WeightedNetwork& network, std::span<const double> z,
                                        const NullModel& null, const ScoreOptions& score,
                                        const SearchOptions& search);

}  // namespace bmrfmi
