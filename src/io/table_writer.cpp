#include "bmrfmi/io/table_writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

namespace bmrfmi {

TableWriter::TableWriter(std::initializer_list<std::string_view> columns) {
  for (const std::string_view column : columns) cell(column);
  if (!text_.empty()) end_row();
}

void TableWriter::cell(std::string_view text) {
  text_ += text.empty() ? "NA" : text;
  text_ += '\t';
}

void TableWriter::cell(double number) {
  if (std::isnan(number)) return cell(std::string_view{});
  fmt::format_to(std::back_inserter(text_), "{:.6g}\t", number);
}

void TableWriter::end_row() {
  text_.back() = '\n';
}

}  // namespace bmrfmi
