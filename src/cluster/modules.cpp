#include "bmrfmi/cluster/modules.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "bmrfmi/cluster/affinity_propagation.hpp"

namespace bmrfmi {
namespace {

// Counted gene by gene, which skips the many pairs that share nothing.
Similarities dice_similarities(const std::vector<GeneSet>& subnetworks,
                               const std::vector<std::size_t>& items) {
  Similarities dice{items.size(), std::vector<double>(items.size() * items.size())};
  std::map<GeneId, std::vector<std::size_t>> holders;
  for (std::size_t row = 0; row < items.size(); ++row) {
    const GeneSet& genes = subnetworks[items[row]];
    for (const GeneId gene : genes) {
      std::vector<std::size_t>& earlier = holders[gene];
      for (const std::size_t column : earlier) dice(row, column) += 2;
      earlier.push_back(row);
    }
    for (std::size_t column = 0; column < row; ++column) {
      dice(row, column) /= static_cast<double>(genes.size() + subnetworks[items[column]].size());
      dice(column, row) = dice(row, column);
    }
  }
  return dice;
}

double median_between_items(const Similarities& dice) {
  std::vector<double> values;
  for (std::size_t row = 0; row < dice.size; ++row) {
    for (std::size_t column = 0; column < row; ++column) values.push_back(dice(row, column));
  }
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return values.size() % 2 == 1 ? *middle : (*std::max_element(values.begin(), middle) + *middle) / 2;
}

// In place of apcluster's random noise: a slope far below any gap between two Dice values, and far above
// rounding. Earlier items stand higher. Lying under the median it lets ties merge; over it, it parts them.
void set_preferences(Similarities& dice) {
  constexpr double nudge = 1e-9;
  const double median = median_between_items(dice);
  const double highest = median >= 0.5 ? median - nudge : median + 2 * nudge;
  for (std::size_t item = 0; item < dice.size; ++item) {
    dice(item, item) = highest - nudge * static_cast<double>(item) / static_cast<double>(dice.size);
  }
}

}  // namespace

std::vector<SubnetworkCluster> cluster_subnetworks(const std::vector<GeneSet>& sorted_subnetworks) {
  std::map<GeneSet, std::size_t> first_copy;
  std::vector<std::size_t> waiting;
  for (std::size_t position = 0; position < sorted_subnetworks.size(); ++position) {
    if (first_copy.emplace(sorted_subnetworks[position], position).second) waiting.push_back(position);
  }

  // Those that share no gene with their exemplar are clustered again among themselves.
  std::vector<std::size_t> exemplar_of(sorted_subnetworks.size());
  while (!waiting.empty()) {
    Similarities dice = dice_similarities(sorted_subnetworks, waiting);
    set_preferences(dice);
    const std::vector<std::size_t> exemplars = propagate_affinity(dice);
    std::vector<std::size_t> strays;
    for (std::size_t item = 0; item < waiting.size(); ++item) {
      exemplar_of[waiting[item]] = waiting[exemplars[item]];
      if (exemplars[item] != item && dice(item, exemplars[item]) == 0) strays.push_back(waiting[item]);
    }
    waiting = std::move(strays);
  }

  std::map<std::size_t, std::vector<std::size_t>> members_of;
  for (std::size_t position = 0; position < sorted_subnetworks.size(); ++position) {
    members_of[exemplar_of[first_copy.at(sorted_subnetworks[position])]].push_back(position);
  }
  std::vector<SubnetworkCluster> clusters;
  clusters.reserve(members_of.size());
  for (auto& [exemplar, members] : members_of) clusters.push_back({exemplar, std::move(members)});
  return clusters;
}

}  // namespace bmrfmi
