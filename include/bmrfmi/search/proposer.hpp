#pragma once

#include <span>

#include "bmrfmi/core/random.hpp"
#include "bmrfmi/search/seeds.hpp"
#include "bmrfmi/search/subnetwork.hpp"

namespace bmrfmi {

/// Draws the annealer's moves. They favour promising genes, yet every allowed move can come up.
class Proposer {
 public:
  Proposer(const Graph& graph, std::span<const double> z, std::size_t max_size);

  void start(const Region& region);
  std::size_t region_size() const { return region_size_; }

  /// False if the draw gave no move that keeps the seed, the connection and the region.
  bool propose(Subnetwork& state, Random& random, Move& move) const {
    const bool is_removal = state.size() == max_size_ || (state.size() > 1 && random.below(3) == 0);
    return is_removal ? propose_removal(state, random, move) : propose_addition(state, random, move);
  }

 private:
  static bool propose_removal(Subnetwork& state, Random& random, Move& move) {
    move = state.removal(state.slots()[1 + random.below(state.size() - 1)]);
    return state.stays_connected(move);
  }

  /// Mostly by rank; sometimes, and when the ranked genes are out of touch, a random member's random
  /// neighbour.
  bool propose_addition(Subnetwork& state, Random& random, Move& move) const {
    for (int attempts_left = 4; attempts_left > 0; --attempts_left) {
      const bool is_blind = attempts_left == 1 || random.below(10) == 0;
      const GeneId gene = is_blind ? random_neighbour(state, random) : ranked_in_region_[random_rank(random)];
      if (state.contains(gene) || !region_->contains(gene)) continue;
      move = state.addition(gene);
      if (!move.links.empty()) return true;
    }
    return false;
  }

  /// The density falls as 1 / (rank + typical_rank_)^2.
  std::size_t random_rank(Random& random) const {
    const double draw = random.below(1U << 30U) * 0x1p-30;
    const auto count = static_cast<double>(region_size_);
    return static_cast<std::size_t>(draw * count * typical_rank_ / (typical_rank_ + (1 - draw) * count));
  }

  GeneId random_neighbour(const Subnetwork& state, Random& random) const {
    const auto neighbours = graph_.neighbours(state.gene_at(state.slots()[random.below(state.size())]));
    return neighbours[random.below(neighbours.size())];
  }

  const Graph& graph_;
  std::size_t max_size_;
  double typical_rank_;
  GeneSet ranked_;
  const Region* region_ = nullptr;
  GeneSet ranked_in_region_;
  std::size_t region_size_ = 0;
};

}  // namespace bmrfmi
