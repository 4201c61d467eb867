#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "bmrfmi/core/notes.hpp"

namespace bmrfmi {

/// Messages for the user: on standard error, and with the time in run.log.
class Log {
 public:
  explicit Log(bool is_quiet);

  void info(std::string_view text);
  /// Warnings and errors are shown even with --quiet.
  void warn(std::string_view text);
  void error(std::string_view text);
  void add(const Notes& notes);

  /// Whether standard error is a terminal on which show_status() can draw.
  bool is_interactive() const { return is_interactive_; }
  /// A line that the next status or message replaces.
  void show_status(std::string_view text);

  /// Appends all messages, earlier ones too, to `file`.
  void copy_to(const std::filesystem::path& file);

 private:
  void write(std::string_view prefix, std::string_view text, bool is_shown);

  bool is_quiet_;
  bool is_interactive_;
  bool has_status_ = false;
  std::string history_;
  std::vector<std::filesystem::path> files_;
};

/// "1 gene", "1,204 genes".
std::string count_of(std::size_t count, std::string_view noun);

/// "45 s", "3 min 20 s", "2 h 05 min".
std::string duration_in_words(double seconds);

}  // namespace bmrfmi
