#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "bmrfmi/pipeline/session.hpp"

namespace bmrfmi {

struct Arguments {
  Invocation invocation;
  std::optional<std::chrono::duration<double>> max_time;
  /// Empty after --help or --version.
  std::function<void(Session&)> command;
};

/// Throws an InputError for bad usage.
Arguments parse_arguments(int argc, char** argv);

}  // namespace bmrfmi
