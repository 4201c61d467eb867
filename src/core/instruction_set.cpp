#include "bmrfmi/core/instruction_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/highway.h>
#include <hwy/targets.h>

#include "bmrfmi/core/error.hpp"

namespace bmrfmi {
namespace {

/// Asked once, because Highway reports only the chosen set after use_instruction_set().
const auto& processor_targets() {
  static const auto targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> available_instruction_sets() {
  std::vector<std::string> names;
  for (const auto target : processor_targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

std::string current_instruction_set() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

void use_instruction_set(const std::string& name) {
  for (const auto target : processor_targets()) {
    if (name == hwy::TargetName(target)) return hwy::SetSupportedTargetsForTest(target);
  }
  throw InputError(fmt::format("this processor has no instruction set '{}'; it has {}", name,
                               fmt::join(available_instruction_sets(), ", ")));
}

}  // namespace bmrfmi
