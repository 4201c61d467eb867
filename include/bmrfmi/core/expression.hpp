#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bmrfmi/core/bytes.hpp"
#include "bmrfmi/core/graph.hpp"

namespace bmrfmi {

/// Genes by samples. Once loaded, both are sorted by name, so no result depends on the file's order.
struct Expression {
  std::vector<std::string> genes;
  std::vector<std::string> samples;
  std::vector<double> values;

  std::span<const double> row(std::size_t gene) const {
    return {values.data() + gene * samples.size(), samples.size()};
  }
  std::span<double> row(std::size_t gene) { return {values.data() + gene * samples.size(), samples.size()}; }

  BMRFMI_FIELDS(genes, samples, values)
};

std::optional<GeneId> find_gene(std::span<const std::string> sorted_names, std::string_view name);

}  // namespace bmrfmi
