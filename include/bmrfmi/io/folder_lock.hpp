#pragma once

#include <filesystem>

namespace bmrfmi {

/// A lock that the kernel holds for this process, so a dead job's lock blocks nobody.
class FolderLock {
 public:
  enum class Mode { exclusive, shared };

  /// Creates the folder. Throws an InputError if another job holds it.
  explicit FolderLock(const std::filesystem::path& folder, Mode mode = Mode::exclusive);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  static bool is_held(const std::filesystem::path& folder);

 private:
  int descriptor_ = -1;
};

}  // namespace bmrfmi
