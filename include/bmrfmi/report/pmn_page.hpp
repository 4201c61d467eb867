#pragma once

#include <filesystem>
#include <string>

#include "bmrfmi/core/notes.hpp"
#include "bmrfmi/pmn/thresholds.hpp"

namespace bmrfmi {

/// `summary` says in words what was found; `sample` is the background for the edges.
void write_pmn_page(const std::filesystem::path& file, const PmnNetwork& network, const PairValues& sample,
                    const std::string& summary, const Notes& notes);

}  // namespace bmrfmi
