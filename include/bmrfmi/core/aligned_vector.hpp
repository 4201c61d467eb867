#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace bmrfmi {

template <class T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
  void deallocate(T* items, std::size_t /*count*/) { ::operator delete(items, alignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// Starts on a cache line, as SIMD loads want.
template <class T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

}  // namespace bmrfmi
