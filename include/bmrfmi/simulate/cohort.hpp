#pragma once

#include <cstdint>
#include <vector>

#include "bmrfmi/simulate/planting.hpp"

namespace bmrfmi {

/// The cases come first.
struct SimulatedCohort {
  /// By gene, then by sample. Within a group every gene has variance 1.
  std::vector<std::vector<double>> values;
  /// Years, and whether they ended in an event; empty without a hazard ratio.
  std::vector<double> time;
  std::vector<std::uint8_t> event;
};

/// Cohorts of different `number` are independent draws from the same truth.
SimulatedCohort draw_cohort(const Graph& network, const Planting& planting, const SimulationOptions& options,
                            std::uint64_t random_seed, std::uint64_t number);

}  // namespace bmrfmi
