#include "bmrfmi/core/random.hpp"

#include <cmath>

#include "bmrfmi/core/bytes.hpp"
#include "bmrfmi/core/portable_math.hpp"

namespace bmrfmi {

Random::Random(std::uint64_t seed, std::string_view purpose, std::uint64_t first_key,
               std::uint64_t second_key)
    : state_(checksum(pack(first_key, second_key), checksum(purpose, seed))) {}

// Marsaglia's polar method.
double Random::normal() {
  while (true) {
    const double x = 2 * uniform() - 1;
    const double y = 2 * uniform() - 1;
    const double radius_squared = x * x + y * y;
    if (radius_squared < 1) return x * std::sqrt(-2 * portable_log(radius_squared) / radius_squared);
  }
}

}  // namespace bmrfmi
