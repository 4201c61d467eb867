#pragma once

#include <filesystem>
#include <string>

namespace bmrfmi::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a shell command in `folder`.
Outcome run_shell(const std::filesystem::path& folder, const std::string& command);

/// The shell words that start any program on `ranks` ranks.
std::string mpirun(int ranks);

/// The shell words that start the program: alone for 0 ranks, otherwise under mpirun.
std::string program(int ranks = 0);

inline Outcome run_program(const std::filesystem::path& folder, const std::string& arguments, int ranks = 0) {
  return run_shell(folder, program(ranks) + " " + arguments);
}

}  // namespace bmrfmi::test
