#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace bmrfmi {

/// A YAML value that remembers where it was written. Scalars stay text, so `010` or `no` is never
/// reinterpreted.
struct YamlNode {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  std::string text{};
  /// A list's or a map's entries, in order and with any repeated keys.
  std::vector<YamlNode> items{};
  /// Set on a map's entries.
  std::string key{};
  /// "file:line", or the option that gave the value.
  std::string origin{};
  /// What a relative path in this value starts from.
  std::filesystem::path folder{};
};

YamlNode read_yaml_file(const std::filesystem::path& file);

/// A value typed on the command line.
YamlNode parse_yaml(const std::string& text, const std::string& origin);

std::string to_yaml_line(const YamlNode& node);

}  // namespace bmrfmi
