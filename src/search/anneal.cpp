#include "bmrfmi/search/anneal.hpp"

#include <algorithm>
#include <array>

#include "bmrfmi/core/portable_math.hpp"
#include "bmrfmi/search/fast_solver.hpp"
#include "bmrfmi/search/proposer.hpp"
#include "bmrfmi/search/reference_solver.hpp"

namespace bmrfmi {
namespace {

/// Temperatures are in units of the normalised score, which one of m genes moves by about 1 / sqrt(m).
struct Cooling {
  int steps = 0;
  double first_temperature = 0;
  double last_temperature = 0;
  /// At max_size, a better gene can only join once another has left, which a cold chain would never allow.
  /// So each gene has a price, which rises by this many temperatures per step at max_size and sinks below it.
  double price_rise = 0;
};

constexpr double price_fall_per_rise = 0.2;
/// Solving more exactly than this share of the temperature finds no better subnetworks.
constexpr double precision = 0.5;

/// Quantiles of the exponential distribution: how far below the present score the Metropolis rule accepts.
const std::array<float, 1024> slack_quantiles = []() noexcept {
  std::array<float, 1024> quantiles{};
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    quantiles[i] = static_cast<float>(-portable_log((static_cast<double>(i) + 0.5) / quantiles.size()));
  }
  return quantiles;
}();

template <class Solver>
class AnnealerWith final : public Annealer {
 public:
  AnnealerWith(const WeightedNetwork& network, std::span<const double> z, const NullModel& null,
               const ScoreOptions& score, const SearchOptions& search)
      : null_(null),
        max_size_(search.max_size),
        steps_(step_budget(score, search)),
        solver_(network, z, score, max_size_),
        proposer_(network.graph, z, max_size_) {}

  Annealed run(const Region& region, Random random) override {
    proposer_.start(region);
    best_ = {{region.seed()}, 0};
    const auto size = static_cast<double>(std::min(max_size_, proposer_.region_size()));
    const double unit = 1 / std::sqrt(size);
    // A longer run can afford to start hotter. Its last twelfth polishes the best subnetwork.
    const double first_temperature = unit * std::max(0.1, 0.064 * std::sqrt(steps_ / size));
    cool(random, {steps_ - steps_ / 12, first_temperature, 0.04 * unit, 0.1});
    cool(random, {steps_ / 12, 0.01 * unit, 0.001 * unit, 0});
    std::ranges::sort(best_.genes);
    return std::move(best_);
  }

 private:
  /// Starts from the best subnetwork so far, and keeps that up to date.
  void cool(Random& random, const Cooling& cooling) {
    Subnetwork& state = solver_.subnetwork;
    solver_.clear();
    for (const GeneId gene : best_.genes) solver_.apply(state.addition(gene));
    double current = null_.normalise(
        solver_.score(precision * cooling.last_temperature * null_.deviation[state.size()]), state.size());
    double best = current;
    double temperature = cooling.first_temperature;
    const double decay =
        portable_exp(portable_log(cooling.last_temperature / temperature) / std::max(cooling.steps, 1));
    double price = 0;
    // A chain that has not moved for a quarter of its steps is frozen.
    for (int step = 0, last_move = 0; step < cooling.steps && step - last_move <= steps_ / 4; ++step) {
      temperature *= decay;
      price = std::max(0.0, price + cooling.price_rise * temperature *
                                        (state.size() == max_size_ ? 1 : -price_fall_per_rise));
      Move move;
      if (!proposer_.propose(state, random, move)) continue;
      const double slack = temperature * slack_quantiles[random.below(slack_quantiles.size())];
      if (!try_move(move, current + (move.is_addition ? price : -price) - slack, precision * temperature,
                    current))
        continue;
      last_move = step;
      if (current <= best) continue;
      best = current;
      best_.genes.resize(state.size());
      std::ranges::transform(state.slots(), best_.genes.begin(),
                             [&](Slot slot) { return state.gene_at(slot); });
    }
  }

  /// Makes the move, and sets `reached`, if the normalised score is then at least `least`.
  bool try_move(const Move& move, double least, double tolerance, double& reached) {
    ++best_.scored_proposals;
    const std::size_t size = move.is_addition ? solver_.subnetwork.size() + 1 : solver_.subnetwork.size() - 1;
    const double deviation = null_.deviation[size];
    const double least_score = null_.mean[size] + least * deviation;
    if (solver_.upper_bound(move) < least_score) return false;
    solver_.apply(move);
    const double score = solver_.score(tolerance * deviation);
    if (score < least_score) {
      solver_.undo(move, tolerance * deviation);
      return false;
    }
    reached = null_.normalise(score, size);
    return true;
  }

  const NullModel& null_;
  std::size_t max_size_;
  int steps_;
  Solver solver_;
  Proposer proposer_;
  Annealed best_;
};

}  // namespace

int step_budget(const ScoreOptions& score, const SearchOptions& search) {
  // The more the score depends on the wiring, the less z guides the proposals.
  const double ruggedness = std::clamp(std::max(score.lambda, score.lambda / score.gamma), 1.0, 16.0);
  return search.steps.value_or(static_cast<int>(50 * std::max(search.max_size, 48) * std::sqrt(ruggedness)));
}

std::unique_ptr<Annealer> make_annealer(const WeightedNetwork& network, std::span<const double> z,
                                        const NullModel& null, const ScoreOptions& score,
                                        const SearchOptions& search) {
  if (search.solver == Solver::reference)
    return std::make_unique<AnnealerWith<ReferenceSolver>>(network, z, null, score, search);
  return std::make_unique<AnnealerWith<FastSolver>>(network, z, null, score, search);
}

}  // namespace bmrfmi
