#include "bmrfmi/io/number_format.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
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

/// The value of one to four digits, as most counts are, or -1. It does not branch on their number.
int small_count(std::string_view text) {
  const int size = static_cast<int>(text.size());
  if (size < 1 || size > 4) return -1;
  int value = 0;
  bool are_digits = true;
  for (int at = size - 4; at < size; ++at) {
    const char digit = text[std::max(at, 0)];
    are_digits &= is_digit(digit);
    value = 10 * value + (digit - '0') * static_cast<int>(at >= 0);
  }
  return are_digits ? value : -1;
}

/// The numbers that use one mark.
struct MarkCount {
  char mark = '.';
  std::size_t all = 0;
  /// Those that could not be thousands, unlike 1,234.
  std::size_t certain = 0;

  /// Returns whether the text is such a number.
  bool add(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    const std::size_t at = text.find(mark);
    if (at == std::string_view::npos || std::isnan(parse_with(text, mark))) return false;
    ++all;
    if (at == 0 || at > 3 || text.size() != at + 4 || text.front() == '0') ++certain;
    return true;
  }
};

}  // namespace

NumberFormat::NumberFormat(std::span<const Names> first_rows, char separator) {
  MarkCount points{'.'};
  MarkCount commas{','};
  // Per column: 1.234 beside 987 is how some spreadsheets write counts.
  std::vector<std::pair<bool, bool>> has_point_and_hundreds;
  for (const Names& row : first_rows) {
    has_point_and_hundreds.resize(std::max(has_point_and_hundreds.size(), row.size()));
    for (std::size_t column = 1; column < row.size(); ++column) {
      auto& [has_point, has_hundreds] = has_point_and_hundreds[column];
      has_point = points.add(row[column]) || has_point;
      has_hundreds = has_hundreds || (row[column].size() == 3 && is_digits(row[column]));
      commas.add(row[column]);
    }
  }
  // Semicolons come from the countries that write decimal commas.
  const bool expects_commas = separator == ';';
  has_points_ = points.all >= commas.all || (points.certain > 0 && commas.certain == 0);
  has_commas_ =
      points.all + commas.all == 0 ? expects_commas : !has_points_ && (expects_commas || commas.certain > 0);
  if (points.certain == 0 &&
      std::count(has_point_and_hundreds.begin(), has_point_and_hundreds.end(), std::pair(true, true)) > 0)
    has_points_ = false;
}

double NumberFormat::parse(std::string_view text) const {
  const double value = parse_with(text, has_points_ ? '.' : ',');
  if (has_points_) return std::isnan(value) && has_commas_ ? parse_with(text, ',') : value;
  return has_commas_ || !contains(text, ",") ? value : not_a_number;
}

// Flattened, because a call for each cell would cost as much as parsing it.
[[gnu::flatten]] void NumberFormat::parse(std::span<const std::string_view> cells,
                                          std::span<const std::size_t> columns,
                                          std::span<double> values) const {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string_view cell = cells[columns[i]];
    const int count = small_count(cell);
    values[i] = count >= 0 ? count : parse(cell);
  }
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
