#include "bmrfmi/io/number_format.hpp"

#include <fast_float/fast_float.h>

#include <cmath>
#include <limits>

#include "bmrfmi/io/limits.hpp"

namespace bmrfmi {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double parse_with(std::string_view text, char mark) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto result = fast_float::from_chars_advanced(
      text.data(), end, value, fast_float::parse_options(fast_float::chars_format::general, mark));
  if (result.ptr != end || result.ec != std::errc()) return not_a_number;
  const bool is_usable =
      std::abs(value) <= limits::magnitude || value == -std::numeric_limits<double>::infinity();
  // Adding zero makes -0 and 0 the same bytes.
  return is_usable ? value + 0.0 : not_a_number;
}

/// The numbers that use one mark.
struct MarkCount {
  char mark = '.';
  std::size_t all = 0;
  /// Those that could not be thousands, unlike 1,234.
  std::size_t certain = 0;

  void add(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    const std::size_t at = text.find(mark);
    if (at == std::string_view::npos || std::isnan(parse_with(text, mark))) return;
    ++all;
    if (at == 0 || at > 3 || text.size() != at + 4 || text.front() == '0') ++certain;
  }
};

}  // namespace

NumberFormat::NumberFormat(std::span<const Names> first_rows, char separator) {
  MarkCount points{'.'};
  MarkCount commas{','};
  bool has_hundreds = false;
  for (const Names& row : first_rows) {
    for (std::size_t column = 1; column < row.size(); ++column) {
      points.add(row[column]);
      commas.add(row[column]);
      has_hundreds = has_hundreds || (row[column].size() == 3 && is_digits(row[column]));
    }
  }
  // Semicolons come from the countries that write 1.234,5.
  const bool is_continental = separator == ';';
  has_points_ = points.all >= commas.all || (points.certain > 0 && commas.certain == 0);
  has_commas_ =
      points.all + commas.all == 0 ? is_continental : !has_points_ && (is_continental || commas.certain > 0);
  if (is_continental && points.all > 0 && points.certain == 0 && has_hundreds) has_points_ = false;
}

double NumberFormat::parse(std::string_view text) const {
  const double value = parse_with(text, has_points_ ? '.' : ',');
  if (has_points_) return std::isnan(value) && has_commas_ ? parse_with(text, ',') : value;
  return has_commas_ || !contains(text, ",") ? value : not_a_number;
}

bool NumberFormat::is_number(std::string_view text) const {
  return std::isfinite(parse(text));
}

std::string NumberFormat::complaint(std::string_view text) const {
  if (!looks_like_number(text) || text.find_first_of(".,") == std::string_view::npos)
    return shown(text) + " is not a finite number";
  return shown(text) +
         " is ambiguous: its mark may separate thousands or decimals. Save the file with decimal points and "
         "no thousands separators";
}

bool looks_like_number(std::string_view text) {
  return !std::isnan(parse_with(text, '.')) || !std::isnan(parse_with(text, ','));
}

}  // namespace bmrfmi
