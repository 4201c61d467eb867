#pragma once

#include <optional>

namespace bmrfmi {

struct BootstrapOptions {
  /// Empty: until the confidences have converged.
  std::optional<int> replicates = 100;
  double confidence = 0.4;
};

struct SignificanceOptions {
  int permutations = 200;
  int shuffles = 100;
  double alpha = 0.05;
  int min_size = 11;
  double min_score = 2.576;
};

}  // namespace bmrfmi
