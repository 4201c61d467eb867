#pragma once

#include <string>
#include <vector>

#include "bmrfmi/core/bytes.hpp"

namespace bmrfmi {

/// A sentence for the user about how the input was understood, shown in the log and the report.
struct Note {
  enum class Level { info, warning };
  Level level = Level::info;
  std::string text;

  BMRFMI_FIELDS(level, text)
};

using Notes = std::vector<Note>;

}  // namespace bmrfmi
