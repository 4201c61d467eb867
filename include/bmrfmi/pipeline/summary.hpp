#pragma once

#include <string>
#include <vector>

#include "bmrfmi/consensus/findings.hpp"
#include "bmrfmi/consensus/options.hpp"

namespace bmrfmi {

/// What was found, in sentences: whether the groups differ, and whether the differences cluster in the
/// network.
std::vector<std::string> summarise(const Findings& findings, const std::vector<std::string>& genes,
                                   const SignificanceOptions& significance);

}  // namespace bmrfmi
