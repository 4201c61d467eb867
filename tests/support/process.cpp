#include "support/process.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>

#include "support/files.hpp"

namespace bmrfmi::test {

Outcome run_shell(const std::filesystem::path& folder, const std::string& command) {
  const TempFolder streams;
  const auto script = streams.write("command", command);
  const auto line = fmt::format("cd '{0}' && bash '{1}' </dev/null >'{2}/out' 2>'{2}/err'", folder.string(),
                                script.string(), streams.path().string());
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(streams / "out"),
          read_text(streams / "err")};
}

std::string mpirun(int ranks) {
  return fmt::format("mpirun --allow-run-as-root --oversubscribe -n {}", ranks);
}

std::string program(int ranks) {
  std::string quoted = "'" BMRFMI_PROGRAM "'";
  return ranks == 0 ? quoted : mpirun(ranks) + " " + quoted;
}

}  // namespace bmrfmi::test
