#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

namespace bmrfmi {

/// A SplitMix64 stream named by what it is for, so that no draw depends on the rank or thread that makes it.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view purpose, std::uint64_t first_key = 0,
         std::uint64_t second_key = 0);

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /// Uniform on 0 .. bound - 1, for a bound below 2^32.
  std::uint32_t below(std::size_t bound) {
    return static_cast<std::uint32_t>(((next() >> 32) * bound) >> 32);
  }

  /// Uniform on the open interval (0, 1).
  double uniform() { return (static_cast<double>(next() >> 12) + 0.5) * 0x1p-52; }

  double normal();

  template <class T>
  void shuffle(std::span<T> items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace bmrfmi
