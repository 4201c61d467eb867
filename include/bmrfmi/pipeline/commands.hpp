// One function per command. They throw InputError for bad input and Stopped after a stop request.
#pragma once

#include <string>
#include <vector>

#include "bmrfmi/pipeline/session.hpp"

namespace bmrfmi {

void status_command(Session& session);

}  // namespace bmrfmi
