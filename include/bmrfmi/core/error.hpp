#pragma once

#include <stdexcept>

namespace bmrfmi {

/// Something the user can put right: a file, a config value or an option. The message names the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The job was asked to stop. Finished work is saved, and the same command resumes it.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace bmrfmi
