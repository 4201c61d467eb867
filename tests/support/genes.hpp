// Synthetic expression matrices. Genes are named G1000, G1001, ... and samples S1000, S1001, ...
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bmrfmi/core/expression.hpp"

namespace bmrfmi::test {

/// Standard normal.
Expression independent_genes(std::size_t genes, std::size_t samples, std::uint64_t seed = 1);

/// Chains of four genes, as in answers/dependency.R: each depends on the one before, the last by its square.
Expression related_genes(std::size_t genes, std::size_t samples);

std::vector<Edge> all_pairs(std::size_t genes);

/// With `is_reversed`, rows and columns are written last to first.
std::string to_tsv(const Expression& expression, bool is_reversed = false);

}  // namespace bmrfmi::test
