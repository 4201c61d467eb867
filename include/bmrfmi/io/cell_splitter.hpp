#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bmrfmi {

/// Cuts lines into trimmed, unquoted cells. A quote that does not wrap a whole cell is ordinary text.
class CellSplitter {
 public:
  /// A space stands for any run of spaces and tabs.
  explicit CellSplitter(char separator = '\t') : separator_(separator) {}

  char separator() const { return separator_; }

  /// Valid as long as `line` is, and until the next call. Stops soon after limits::columns cells.
  std::span<const std::string_view> split(std::string_view line);

  /// Whether the last line ended inside quotes, so that its cell may go on in the next line.
  bool ends_in_quotes() const { return ends_in_quotes_; }

 private:
  void split_plain(std::string_view line);
  void split_any(std::string_view line);
  bool take_quoted(std::string_view& rest);
  std::size_t padding(std::string_view text) const;

  char separator_;
  std::vector<std::string_view> cells_;
  std::string unquoted_;
  bool ends_in_quotes_ = false;
};

/// Tab, semicolon, comma or space: the one that most of a table's first lines are divided by.
char choose_separator(std::span<const std::string_view> lines);

}  // namespace bmrfmi
