#include "bmrfmi/io/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "bmrfmi/core/error.hpp"

namespace bmrfmi {
namespace {

constexpr std::size_t most_bytes = 4 << 20;
// Aliases can make a small file stand for a huge or endless tree.
constexpr int most_values = 200'000;
constexpr int most_levels = 12;

struct Parser {
  std::string source;
  bool has_lines = false;
  std::filesystem::path folder;
  int values = 0;

  std::string origin(const YAML::Mark& mark) const {
    return has_lines && !mark.is_null() ? fmt::format("{}:{}", source, mark.line + 1) : source;
  }

  YamlNode convert(const YAML::Node& parsed, int level) {
    YamlNode node{.origin = origin(parsed.Mark()), .folder = folder};
    if (level > most_levels || ++values > most_values) {
      throw InputError(fmt::format("{}: a config may have {} values, nested {} deep", node.origin,
                                   most_values, most_levels));
    }
    if (parsed.IsScalar()) {
      node.kind = YamlNode::Kind::scalar;
      node.text = parsed.Scalar();
    } else if (parsed.IsSequence()) {
      node.kind = YamlNode::Kind::list;
      for (const auto& item : parsed) node.items.push_back(convert(item, level + 1));
    } else if (parsed.IsMap()) {
      node.kind = YamlNode::Kind::map;
      for (const auto& entry : parsed) {
        YamlNode& item = node.items.emplace_back(convert(entry.second, level + 1));
        item.key = entry.first.Scalar();
        item.origin = origin(entry.first.Mark());
      }
    }
    return node;
  }

  /// For mistakes that cannot be seen in an editor.
  void reject_invisible(const std::string& text, std::string_view sought, std::string_view name) const {
    const std::size_t at = text.find(sought);
    if (at == std::string::npos) return;
    YAML::Mark mark;
    mark.line = static_cast<int>(std::ranges::count(std::string_view(text).substr(0, at + 1), '\n'));
    throw InputError(fmt::format("{}: {} stands where YAML needs ordinary spaces", origin(mark), name));
  }

  YamlNode parse(const std::string& text) {
    for (const char* sought : {":\u00a0", "\n\u00a0"}) reject_invisible(text, sought, "a no-break space");
    try {
      YamlNode root{.origin = source, .folder = folder};
      for (const YAML::Node& document : YAML::LoadAll(text)) {
        if (document.IsNull()) continue;
        if (root.kind != YamlNode::Kind::null) {
          throw InputError(origin(document.Mark()) +
                           ": a second YAML document starts here; a config holds one");
        }
        root = convert(document, 0);
      }
      return root;
    } catch (const YAML::Exception& error) {
      reject_invisible(text, "\n\t", "a tab");
      throw InputError(fmt::format("{}: this is not valid YAML: {}", origin(error.mark), error.msg));
    }
  }
};

void emit(YAML::Emitter& out, const YamlNode& node) {
  switch (node.kind) {
    case YamlNode::Kind::null:
      out << YAML::LowerNull << YAML::Null;
      break;
    case YamlNode::Kind::scalar:
      out << node.text;
      break;
    case YamlNode::Kind::list:
      out << YAML::Flow << YAML::BeginSeq;
      for (const YamlNode& item : node.items) emit(out, item);
      out << YAML::EndSeq;
      break;
    case YamlNode::Kind::map:
      out << YAML::Flow << YAML::BeginMap;
      for (const YamlNode& item : node.items) emit(out << YAML::Key << item.key << YAML::Value, item);
      out << YAML::EndMap;
  }
}

}  // namespace

YamlNode read_yaml_file(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(most_bytes + 1, 0);
  stream.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!stream && !stream.eof())
    throw InputError(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  if (!stream.eof())
    throw InputError(fmt::format("{} is too large for a config: over {} bytes", file.string(), most_bytes));
  text.resize(stream.gcount());
  // yaml-cpp does not know a lone CR as a line end.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  // A pipe has no folder of its own.
  const auto folder = is_regular_file(file) ? absolute(file).parent_path() : std::filesystem::current_path();
  return Parser{file.string(), true, folder}.parse(text);
}

YamlNode parse_yaml(const std::string& text, const std::string& origin) {
  return Parser{origin, false, std::filesystem::current_path()}.parse(text);
}

std::string to_yaml_line(const YamlNode& node) {
  YAML::Emitter out;
  emit(out, node);
  return out.c_str();
}

}  // namespace bmrfmi
