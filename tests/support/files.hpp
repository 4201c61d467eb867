#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bmrfmi::test {

/// A new folder that is removed with the object.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  std::filesystem::path write(const std::string& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

std::string read_text(const std::filesystem::path& file);

std::vector<std::string> split(const std::string& text, char separator);

using Row = std::map<std::string, std::string>;

/// A tab-separated table's rows, by column name.
std::vector<Row> read_rows(const std::filesystem::path& file);

/// A path below the project's top folder.
std::filesystem::path source_path(const std::string& relative);

/// A path below the folder of third-party data that may lie beside the project. Skip the test if it is
/// absent.
std::filesystem::path shared_path(const std::string& relative);

}  // namespace bmrfmi::test
