#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace bmrfmi::test {

TempFolder::TempFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "bmrfmi-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::string& name, std::string_view content) const {
  auto file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

std::string read_text(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + file.string());
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<Row> read_rows(const std::filesystem::path& file) {
  const auto lines = split(read_text(file), '\n');
  const auto columns = split(lines.at(0), '\t');
  std::vector<Row> rows(lines.size() - 1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto cells = split(lines[row + 1], '\t');
    for (std::size_t column = 0; column < columns.size(); ++column)
      rows[row][columns[column]] = cells.at(column);
  }
  return rows;
}

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(BMRFMI_SOURCE_DIR) / relative;
}

std::filesystem::path shared_path(const std::string& relative) {
  return source_path("../shared") / relative;
}

}  // namespace bmrfmi::test
