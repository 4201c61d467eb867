#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "bmrfmi/core/bytes.hpp"
#include "bmrfmi/io/text.hpp"

namespace bmrfmi {

/// Numbers names in order of appearance. Open addressing, because chasing std::unordered_map's nodes was the
/// largest cost of reading a network.
class NameNumbers {
 public:
  const Names& names() const { return names_; }

  std::uint32_t number_of(std::string_view name) {
    if (4 * names_.size() >= slots_.size()) {
      slots_.assign(2 * slots_.size(), unused);
      for (std::uint32_t number = 0; number < names_.size(); ++number) slot_of(names_[number]) = number;
    }
    std::uint32_t& slot = slot_of(name);
    if (slot == unused) {
      slot = static_cast<std::uint32_t>(names_.size());
      names_.emplace_back(name);
    }
    return slot;
  }

 private:
  static constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t& slot_of(std::string_view name) {
    for (std::size_t at = checksum(name);; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == unused || names_[slot] == name) return slot;
    }
  }

  Names names_;
  /// A power of two of them.
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(64, unused);
};

}  // namespace bmrfmi
