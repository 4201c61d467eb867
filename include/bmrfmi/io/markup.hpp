#pragma once

#include <string>
#include <string_view>

namespace bmrfmi {

/// Text that stays text in XML, SVG and HTML, between tags or in a double-quoted attribute.
std::string escape_markup(std::string_view text);

}  // namespace bmrfmi
