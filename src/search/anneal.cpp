#include "bmrfmi/search/anneal.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include "bmrfmi/core/portable_math.hpp"
#include "bmrfmi/search/fast_solver.hpp"
#include "bmrfmi/search/reference_solver.hpp"

namespace bmrfmi {
double tune[16] = {0.7, 0.07, 0.25, 0.1, 60, 0.1, 0.1, 0.2, 0.3, 0.5, 2, 0.05};
std::uint64_t stat[4];
namespace {

#define hot tune[0]
#define cold tune[1]
#define removal_share tune[2]
#define blind_share tune[3]
#define median_rank tune[4]
#define price_step tune[5]
#define price_relief tune[6]
#define precision tune[7]
#define degree_bonus tune[8]
#define rivals tune[10]
#define polish_share tune[11]

/// Quantiles of the exponential distribution: how far below the present score the Metropolis rule accepts.
const std::array<float, 1024> slack_quantiles = []() noexcept {
  std::array<float, 1024> quantiles{};
  for (std::size_t i = 0; i < quantiles.size(); ++i)
    quantiles[i] = static_cast<float>(-portable_log((static_cast<double>(i) + 0.5) / quantiles.size()));
  return quantiles;
}();

GeneSet rank_by_promise(const Graph& graph, std::span<const double> z) {
  std::vector<double> promise(z.size());
  for (GeneId gene = 0; gene < z.size(); ++gene)
    promise[gene] = z[gene] + degree_bonus * portable_log(1 + graph.degree(gene));
  GeneSet genes(z.size());
  std::iota(genes.begin(), genes.end(), 0);
  std::ranges::stable_sort(genes, [&](GeneId a, GeneId b) { return promise[a] > promise[b]; });
  return genes;
}

template <class Solver>
class AnnealerWith final : public Annealer {
 public:
  AnnealerWith(const WeightedNetwork& network, std::span<const double> z, const NullModel& null,
               const ScoreOptions& score, const SearchOptions& search)
      : graph_(network.graph),
        z_(z),
        null_(null),
        max_size_(search.max_size),
        steps_(search.steps),
        solver_(network, z, score, max_size_),
        ranked_(rank_by_promise(graph_, z)),
        candidates_(z.size() + 1) {}

  Annealed run(const Region& region, Random random) override {
    region_ = &region;
    candidate_count_ = 0;
    for (const GeneId gene : ranked_) {
      candidates_[candidate_count_] = gene;
      candidate_count_ += region.contains(gene) ? 1 : 0;
    }
    best_ = {{region.seed()}, 0};
    const double scale = 1 / std::sqrt(std::min(max_size_, candidate_count_));
    const int polish_steps = static_cast<int>(polish_share * steps_);
    cool(random, steps_ - polish_steps, hot * scale, cold * scale, price_step);
    cool(random, polish_steps, 0.01 * scale, 0.001 * scale, 0);
    std::ranges::sort(best_.genes);
    return std::move(best_);
  }

 private:
  Subnetwork& state() { return solver_.subnetwork; }

  void cool(Random& random, int steps, double temperature, double last_temperature, double price_rate) {
    solver_.clear();
    for (const GeneId gene : best_.genes) solver_.apply(state().addition(gene));
    double current = null_.normalise(solver_.score(precision * temperature * null_.deviation[state().size()]),
                                     state().size());
    double best = current;
    const double cooling = portable_exp(portable_log(last_temperature / temperature) / std::max(steps, 1));
    double price = 0;
    for (int step = 0; step < steps; ++step) {
      temperature *= cooling;
      price = state().size() == max_size_ ? price + price_rate * temperature
                                          : std::max(0.0, price - price_relief * price_rate * temperature);
      const std::uint64_t bits = random.next();
      const bool is_removal =
          state().size() == max_size_ || (state().size() > 1 && (bits & 0xffffU) < removal_share * 0x10000);
      Move move;
      if (!(is_removal ? propose_removal(random, move) : propose_addition(random, move))) continue;
      ++best_.scored_proposals;
      const std::size_t size = is_removal ? state().size() - 1 : state().size() + 1;
      const double least =
          current + (is_removal ? -price : price) - temperature * slack_quantiles[bits >> 54U];
      const double least_score = null_.mean[size] + least * null_.deviation[size];
      if (solver_.upper_bound(move) < least_score) continue;
      const double tolerance = precision * temperature * null_.deviation[size];
      solver_.apply(move);
      ++stat[0];
      const double score = solver_.score(tolerance);
      if (score < least_score) {
        solver_.undo(move, tolerance);
        ++stat[1];
        continue;
      }
      current = null_.normalise(score, size);
      if (current > best) {
        best = current;
        best_.genes.resize(size);
        std::ranges::transform(state().slots(), best_.genes.begin(),
                               [&](Slot slot) { return state().gene_at(slot); });
      }
    }
  }

  bool propose_removal(Random& random, Move& move) {
    const auto slots = state().slots().subspan(1);
    Slot slot = slots[random.below(slots.size())];
    for (int i = 1; i < rivals; ++i) {
      const Slot rival = slots[random.below(slots.size())];
      slot = z_[state().gene_at(rival)] < z_[state().gene_at(slot)] ? rival : slot;
    }
    move = state().removal(slot);
    return state().stays_connected(move);
  }

  bool propose_addition(Random& random, Move& move) {
    for (int attempt = 0; attempt < 4; ++attempt) {
      GeneId gene = 0;
      const double draw = random.uniform();
      if (attempt == 3 || random.uniform() < blind_share) {
        const auto neighbours =
            graph_.neighbours(state().gene_at(state().slots()[random.below(state().size())]));
        gene = neighbours[random.below(neighbours.size())];
        if (!region_->contains(gene)) continue;
      } else {
        const auto count = static_cast<double>(candidate_count_);
        gene = candidates_[static_cast<std::size_t>(draw * count * median_rank /
                                                    (median_rank + (1 - draw) * count))];
      }
      if (state().contains(gene)) continue;
      move = state().addition(gene);
      if (!move.links.empty()) return true;
    }
    return false;
  }

  const Graph& graph_;
  std::span<const double> z_;
  const NullModel& null_;
  std::size_t max_size_;
  int steps_;
  Solver solver_;
  GeneSet ranked_;
  const Region* region_ = nullptr;
  GeneSet candidates_;
  std::size_t candidate_count_ = 0;
  Annealed best_;
};

}  // namespace

std::unique_ptr<Annealer> make_annealer(const WeightedNetwork& network, std::span<const double> z,
                                        const NullModel& null, const ScoreOptions& score,
                                        const SearchOptions& search) {
  if (search.solver == Solver::reference)
    return std::make_unique<AnnealerWith<ReferenceSolver>>(network, z, null, score, search);
  return std::make_unique<AnnealerWith<FastSolver>>(network, z, null, score, search);
}

}  // namespace bmrfmi
