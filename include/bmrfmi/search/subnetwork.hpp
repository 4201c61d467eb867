#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "bmrfmi/core/aligned_vector.hpp"
#include "bmrfmi/search/score.hpp"

namespace bmrfmi {

/// A gene keeps its slot for as long as it is in the subnetwork, so a move copies nothing.
using Slot = std::uint32_t;

struct Link {
  Slot slot = 0;
  float weight = 0;
};

/// A gene that joins or leaves, with its edges to the other members.
struct Move {
  GeneId gene = 0;
  Slot slot = 0;
  bool is_addition = true;
  std::span<const Link> links;

  Move inverse() const { return {gene, slot, !is_addition, links}; }
};

/// The changing gene set of a search. A Move is valid until the next one is asked for.
class Subnetwork {
 public:
  /// Vectors over the slots are padded to a multiple of this.
  static constexpr std::size_t block = 16;

  Subnetwork(const WeightedNetwork& network, std::size_t capacity);

  std::size_t size() const { return size_; }
  std::size_t edge_count() const { return edge_count_; }
  /// In no particular order, except that the first gene added stays first while it is a member.
  std::span<const Slot> slots() const { return {slots_.data(), size_}; }
  GeneId gene_at(Slot slot) const { return gene_at_[slot]; }
  bool contains(GeneId gene) const { return slot_of_[gene] != no_slot; }

  /// The unnormalised weighted Laplacian, by slot, with rows of width() entries.
  const float* laplacian() const { return laplacian_.data(); }
  std::size_t width() const { return width_; }
  float degree(Slot slot) const { return laplacian_[slot * (width_ + 1)]; }

  /// Its links are empty if the gene does not touch the subnetwork.
  Move addition(GeneId gene) {
    const auto neighbours = network_.graph.neighbours(gene);
    const auto edges = network_.graph.incident_edges(gene);
    std::size_t count = 0;
    // Without a branch, since which neighbours are members cannot be predicted.
    for (std::uint32_t position = 0; position < neighbours.size(); ++position) {
      found_[count] = position;
      count += contains(neighbours[position]) ? 1 : 0;
    }
    for (std::size_t link = 0; link < count; ++link) {
      links_[link] = {slot_of_[neighbours[found_[link]]], network_.weights[edges[found_[link]]]};
    }
    return {gene, slots_[size_], true, {links_.data(), count}};
  }

  Move removal(Slot slot) {
    std::size_t count = 0;
    for_each_link(slot, [&](Link link) { links_[count++] = link; });
    return {gene_at_[slot], slot, false, {links_.data(), count}};
  }

  template <class Visit>
  void for_each_link(Slot slot, Visit visit) const {
    for (std::size_t word = 0; word < words_; ++word) {
      for (std::uint64_t bits = adjacent_[slot * words_ + word]; bits != 0; bits &= bits - 1) {
        const Slot other = 64 * word + std::countr_zero(bits);
        visit(Link{other, -laplacian_[slot * width_ + other]});
      }
    }
  }

  bool stays_connected(const Move& removal);

  void apply(const Move& move);
  /// Afterwards, additions take the slots 0, 1, 2, ...
  void clear();

 private:
  static constexpr std::uint16_t no_slot = 0xffff;

  template <std::size_t fixed_words>
  bool links_reach_each_other(const Move& removal);

  const WeightedNetwork& network_;
  std::size_t width_;
  std::size_t words_;
  std::size_t size_ = 0;
  std::size_t edge_count_ = 0;
  /// The used slots, then the free ones; and where each slot stands in that list.
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> position_of_;
  std::vector<GeneId> gene_at_;
  std::vector<std::uint16_t> slot_of_;
  /// A bit mask of neighbouring slots for each slot.
  std::vector<std::uint64_t> adjacent_;
  AlignedVector<float> laplacian_;

  std::vector<Link> links_;
  std::vector<std::uint32_t> found_;
  std::vector<std::uint64_t> masks_;
};

}  // namespace bmrfmi
