#include "bmrfmi/search/reference_solver.hpp"

namespace bmrfmi {

double ReferenceSolver::score(double /*tolerance*/) {
  member_z_.clear();
  edges_.clear();
  for (const Slot slot : subnetwork.slots()) {
    position_of_[slot] = member_z_.size();
    member_z_.push_back(z_[subnetwork.gene_at(slot)]);
  }
  for (const Slot slot : subnetwork.slots()) {
    subnetwork.for_each_link(slot, [&](Link link) {
      if (link.slot < slot) edges_.push_back({position_of_[slot], position_of_[link.slot], link.weight});
    });
  }
  return estimate_map(member_z_, edges_, options_).score;
}

}  // namespace bmrfmi
