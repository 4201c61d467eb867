#include "bmrfmi/farm/job.hpp"

#include <map>

namespace bmrfmi {
namespace {

std::map<std::string, JobFactory>& factories() {
  static std::map<std::string, JobFactory> by_name;
  return by_name;
}

}  // namespace

const char* register_job(const char* name, JobFactory factory) noexcept {
  factories()[name] = factory;
  return name;
}

JobFactory find_job(const std::string& name) {
  return factories().at(name);
}

}  // namespace bmrfmi
