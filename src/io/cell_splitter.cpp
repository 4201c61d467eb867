#include "bmrfmi/io/cell_splitter.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "bmrfmi/io/limits.hpp"
#include "bmrfmi/io/text.hpp"

namespace bmrfmi {
namespace {

/// How many lines agree on a number of cells, and that number. Zeros unless at least half the lines are
/// divided.
std::pair<std::size_t, std::size_t> agreement(std::span<const std::string_view> lines, char separator) {
  CellSplitter splitter(separator);
  std::map<std::size_t, std::size_t> lines_by_width;
  std::size_t divided = 0;
  std::pair<std::size_t, std::size_t> best;
  for (const std::string_view line : lines) {
    const std::size_t width = splitter.split(line).size();
    if (width < 2) continue;
    ++divided;
    best = std::max(best, {++lines_by_width[width], width});
  }
  return 2 * divided >= lines.size() ? best : decltype(best)();
}

}  // namespace

std::span<const std::string_view> CellSplitter::split(std::string_view line) {
  cells_.clear();
  unquoted_.clear();
  ends_in_quotes_ = false;
  // Cells point into it, so it must not move.
  if (unquoted_.capacity() < line.size()) unquoted_.reserve(line.size());
  if (separator_ == ' ') line = trimmed(line);
  if (contains(line, "\"") || (separator_ == ' ' && contains(line, "\t"))) {
    split_any(line);
  } else {
    split_plain(line);
  }
  return cells_;
}

// Cell lengths vary at random, so the separators are found without a branch that could be mispredicted.
void CellSplitter::split_plain(std::string_view line) {
  constexpr std::size_t stretch = 4096;
  const char separator = separator_;
  std::array<std::uint32_t, stretch + 1> ends;
  std::size_t start = 0;
  for (std::size_t at = 0; at < line.size() && cells_.size() <= limits::columns;) {
    std::size_t count = 0;
    for (const std::size_t stop = std::min(at + stretch, line.size()); at < stop; ++at) {
      ends[count] = static_cast<std::uint32_t>(at);
      count += line[at] == separator ? 1 : 0;
    }
    cells_.resize(cells_.size() + count);
    std::string_view* const cells = cells_.data() + cells_.size() - count;
    for (std::size_t i = 0; i < count; ++i) {
      cells[i] = trimmed({line.data() + start, ends[i] - start});
      start = ends[i] + 1;
    }
  }
  if (separator == ' ' && cells_.size() <= limits::columns) std::erase(cells_, std::string_view());
  cells_.push_back(trimmed(line.substr(start)));
}

void CellSplitter::split_any(std::string_view line) {
  while (cells_.size() <= limits::columns) {
    line.remove_prefix(padding(line));
    if (!line.starts_with('"') || !take_quoted(line)) {
      const auto is_end = [&](char c) { return c == separator_ || (separator_ == ' ' && c == '\t'); };
      const std::size_t length = std::find_if(line.begin(), line.end(), is_end) - line.begin();
      cells_.push_back(trimmed(line.substr(0, length)));
      line.remove_prefix(length);
    }
    if (line.empty()) return;
    line.remove_prefix(1);
  }
}

std::size_t CellSplitter::padding(std::string_view text) const {
  std::size_t count = 0;
  while (count < text.size() && (text[count] == ' ' || (text[count] == '\t' && separator_ != '\t'))) ++count;
  return count;
}

// A quote inside is doubled, or follows a backslash as R's write.table has it.
bool CellSplitter::take_quoted(std::string_view& rest) {
  const std::size_t start = unquoted_.size();
  std::size_t at = 1;
  for (; at < rest.size(); ++at) {
    if (rest[at] == '"') {
      const std::string_view after = rest.substr(at + 1);
      const std::size_t gap = padding(after);
      const bool is_escaped = rest[at - 1] == '\\';
      if (gap == after.size() || (separator_ == ' ' ? gap > 0 && !is_escaped : after[gap] == separator_)) {
        cells_.push_back(trimmed(std::string_view(unquoted_).substr(start)));
        rest = after.substr(separator_ == ' ' ? 0 : gap);
        return true;
      }
      if (is_escaped) {
        unquoted_.pop_back();
      } else if (after.front() == '"') {
        ++at;
      } else {
        break;
      }
    }
    unquoted_ += rest[at];
  }
  ends_in_quotes_ = ends_in_quotes_ || at >= rest.size();
  unquoted_.resize(start);
  return false;
}

char choose_separator(std::span<const std::string_view> lines) {
  if (agreement(lines, '\t').first > 0) return '\t';
  // Decimal commas also divide a semicolon file's lines evenly, so a tie goes to the semicolon.
  const auto semicolons = agreement(lines, ';');
  const auto commas = agreement(lines, ',');
  if (semicolons.first + commas.first > 0) return semicolons >= commas ? ';' : ',';
  return agreement(lines, ' ').first > 0 ? ' ' : '\t';
}

}  // namespace bmrfmi
