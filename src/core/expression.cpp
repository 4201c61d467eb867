#include "bmrfmi/core/expression.hpp"

#include <algorithm>

namespace bmrfmi {

std::optional<GeneId> find_gene(std::span<const std::string> sorted_names, std::string_view name) {
  const auto found = std::lower_bound(sorted_names.begin(), sorted_names.end(), name);
  if (found == sorted_names.end() || *found != name) return std::nullopt;
  return static_cast<GeneId>(found - sorted_names.begin());
}

}  // namespace bmrfmi
