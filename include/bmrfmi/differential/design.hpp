#pragma once

#include <cstdint>
#include <vector>

#include "bmrfmi/core/bytes.hpp"

namespace bmrfmi {

/// Which samples are compared, in the order of the expression matrix's columns.
struct Design {
  std::vector<std::uint8_t> is_case;

  BMRFMI_FIELDS(is_case)
};

enum class TestKind { welch, student, moderated };

}  // namespace bmrfmi
