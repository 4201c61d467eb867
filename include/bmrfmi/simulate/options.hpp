#pragma once

#include <optional>

namespace bmrfmi {

/// How a co-expressed group's covariance is built.
enum class Covariance {
  /// Every two of its genes have the same correlation.
  uniform,
  /// The correlation holds along a tree of its edges, and multiplies along paths.
  edges
};

struct SimulationOptions {
  int genes = 400;
  int edges_per_gene = 4;
  int modules = 1;
  int module_size = 35;
  int decoys = 0;
  int cases = 40;
  int controls = 40;
  /// Set: the states come from a Markov random field. Empty: from the two shares.
  std::optional<double> w;
  double differential_share = 0.8;
  double false_share = 0.5;
  double least_effect = 0.5;
  double most_effect = 1.2;
  double correlation = 0.5;
  Covariance covariance = Covariance::uniform;
  double nonlinear_share = 0;
  double background_correlation = 0;
  /// Set: survival times are drawn, with this hazard ratio of cases to controls.
  std::optional<double> hazard_ratio;
  bool validation = false;
};

}  // namespace bmrfmi
