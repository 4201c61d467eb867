#pragma once

#include <string>
#include <vector>

namespace bmrfmi {

/// A sentence for the user about how the input was understood, shown in the log and the report.
struct Note {
  enum class Level { info, warning };
  Level level = Level::info;
  std::string text;
};

using Notes = std::vector<Note>;

}  // namespace bmrfmi
