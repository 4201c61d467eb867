// RNA-seq counts to log2 counts per million, with edgeR's defaults. A missing count adds nothing to its
// library.
#pragma once

#include <vector>

#include "bmrfmi/core/expression.hpp"

namespace bmrfmi {

/// The rows that filterByExpr keeps. It sees only the smaller group's size, which no permutation changes.
std::vector<std::size_t> expressed_rows(const Expression& counts, std::size_t smaller_group);

std::vector<double> library_sizes(const Expression& counts);

/// Normalises by the trimmed mean of M values (Robinson and Oshlack 2010), with a prior count of 2.
/// No library may be empty.
void counts_to_log_cpm(Expression& counts);

}  // namespace bmrfmi
