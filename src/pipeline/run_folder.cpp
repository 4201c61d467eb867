#include "bmrfmi/pipeline/run_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <nlohmann/json.hpp>

#include "bmrfmi/core/bytes.hpp"
#include "bmrfmi/core/error.hpp"
#include "bmrfmi/io/output_file.hpp"
#include "bmrfmi/report/page.hpp"

namespace bmrfmi {
namespace {

using Json = nlohmann::json;
using Path = std::filesystem::path;

// mi.h5 is not listed: it vouches for its own data, and may be the next run's mi.file.
constexpr std::array result_names{
    "manifest.json",  "subnetworks.tsv", "modules.tsv",     "genes.tsv",   "edges.tsv",     "frequencies.h5",
    "enrichment.tsv", "validation.tsv",  "predictions.tsv", "sweep.tsv",   "pmn_genes.tsv", "pmn_edges.tsv",
    "pmn.graphml",    "modules.graphml", "modules.gmt",     "report.html", "report.dat"};
constexpr std::string_view journal_extension = ".journal";

Path identity_file(const Path& folder) {
  return folder / journal_folder / "identity.json";
}

std::vector<Path> existing_results(const Path& folder) {
  std::vector<Path> files;
  for (const char* name : result_names) {
    if (exists(folder / name)) files.push_back(folder / name);
  }
  return files;
}

std::vector<Path> existing_journals(const Path& folder) {
  std::vector<Path> files;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder / journal_folder, absent)) {
    if (entry.path().extension() == journal_extension) files.push_back(entry.path());
  }
  return files;
}

std::vector<std::string> differences(const Json& before, const Json& now) {
  if (before.at("command") != now.at("command"))
    return {"it was made by the command " + before.at("command").dump()};
  std::vector<std::string> found;
  for (const auto& [key, value] : now.at("settings").items()) {
    const std::string earlier = before.at("settings").value(key, "not set");
    if (earlier != value)
      found.push_back(fmt::format("{} was {} and is now {}", key, earlier, value.get<std::string>()));
  }
  for (const auto& [name, sum] : now.at("data").items()) {
    if (before.at("data").value(name, Json()) != sum) found.push_back(name + " changed");
  }
  return found;
}

/// Why the folder's content is not this run's; empty if it is, or if there is none.
std::string conflict(const Path& folder, const Json& identity) {
  if (!is_run_folder(folder)) {
    auto files = existing_results(folder);
    if (exists(folder / "config.yaml")) files.push_back(folder / "config.yaml");
    return files.empty() ? "" : fmt::format("it has a {} and no journal", files.front().filename().string());
  }
  try {
    const Json before = Json::parse(std::ifstream(identity_file(folder)));
    if (before.at("format_version") > RunFolder::format_version) return "a later version of bmrfmi wrote it";
    return fmt::to_string(fmt::join(differences(before, identity), "; "));
  } catch (const Json::exception&) {
    return identity_file(folder).string() + " is damaged";
  }
}

}  // namespace

RunFolder::RunFolder(const Config& config, const RunIdentity& identity, bool force)
    : path_(config.output), lock_(path_) {
  const Json record{{"format_version", format_version},
                    {"command", identity.command},
                    {"settings", identity.settings},
                    {"data", identity.data}};
  const std::string text = record.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  fingerprint_ = checksum(text);

  for (const Path& result : existing_results(path_)) protect_input(config, result);
  const std::string cause = conflict(path_, Json::parse(text));
  if (cause.empty() && is_run_folder(path_)) return;
  if (!cause.empty() && !force) {
    throw InputError(fmt::format(
        "{} holds another run's results: {}. Choose another folder with --out, or replace them with --force",
        path_.string(), cause));
  }
  remove_results();
  for (const Path& file : existing_journals(path_)) remove(file);
  remove(path_ / "run.log");
  create_directory(path_ / journal_folder);
  write_file(identity_file(path_), text);
  write("config.yaml", to_yaml(config));
}

Path RunFolder::journal(std::string_view name) const {
  return (path_ / journal_folder / name) += journal_extension;
}

void RunFolder::write(std::string_view name, std::string_view content) const {
  write_file(path_ / name, content);
}

void RunFolder::remove_results() const {
  remove_figures_of(path_ / "report.html");
  for (const Path& file : existing_results(path_)) remove(file);
}

void protect_input(const Config& config, const Path& output) {
  for (const Path& input : input_files(config)) {
    std::error_code absent;
    if (!equivalent(output, input, absent)) continue;
    throw InputError(
        fmt::format("the input {} would be replaced by this run's results; choose another output folder",
                    input.string()));
  }
}

bool is_run_folder(const Path& folder) {
  return exists(identity_file(folder));
}

}  // namespace bmrfmi
