#pragma once

#include <string>
#include <vector>

namespace bmrfmi {

/// The instruction sets that this binary holds kernels for and this processor can run, best first.
std::vector<std::string> available_instruction_sets();

std::string current_instruction_set();

/// Makes the kernels use one of available_instruction_sets(). Call it while no kernel is running.
void use_instruction_set(const std::string& name);

}  // namespace bmrfmi
