#pragma once

#include <string>
#include <vector>

#include "bmrfmi/pipeline/prepared_run.hpp"

namespace bmrfmi {

struct RunOutcome {
  std::vector<std::string> summary;
  std::size_t significant = 0;
  std::size_t modules = 0;
  std::size_t selected = 0;
  std::size_t replicates = 0;
  double stability = 0;
};

/// Takes each run from its inputs to its finished folder. All their searches share one job of the farm.
std::vector<RunOutcome> run_studies(Session& session, std::vector<PreparedRun> runs);

}  // namespace bmrfmi
