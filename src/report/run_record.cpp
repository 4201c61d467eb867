#include "bmrfmi/report/run_record.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iterator>

#include "bmrfmi/core/error.hpp"
#include "bmrfmi/io/output_file.hpp"

namespace bmrfmi {
namespace {

constexpr const char* file_name = "report.dat";

std::string first_line() {
  return fmt::format("bmrfmi report data, format {}", RunRecord::format_version);
}

}  // namespace

std::string RunRecord::names(const GeneSet& set, std::string_view separator) const {
  std::string text;
  for (const GeneId gene : set) text.append(text.empty() ? "" : separator).append(genes[gene].name);
  return text;
}

void save_record(const RunRecord& record, const std::filesystem::path& run_folder) {
  const Bytes body = pack(record);
  write_file(run_folder / file_name, fmt::format("{}\n{}\n{}", first_line(), checksum(body), body));
}

RunRecord load_record(const std::filesystem::path& run_folder) {
  const std::filesystem::path file = run_folder / file_name;
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    throw InputError(
        fmt::format("{} holds no finished run: {} cannot be read", run_folder.string(), file_name));
  }
  std::string format;
  std::string stored_checksum;
  std::getline(stream, format);
  std::getline(stream, stored_checksum);
  const Bytes body(std::istreambuf_iterator<char>(stream), {});
  const bool is_whole = stored_checksum == std::to_string(checksum(body));
  if (!is_whole || format != first_line()) {
    throw InputError(fmt::format("{} {}; repeat `bmrfmi run` into this folder to write it again",
                                 file.string(),
                                 is_whole ? "was written by another version of bmrfmi" : "is damaged"));
  }
  return unpack<RunRecord>(body);
}

}  // namespace bmrfmi
