#include "bmrfmi/io/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "bmrfmi/core/error.hpp"

namespace bmrfmi {
namespace {

// Record locks, unlike flock(), reach across the nodes of NFS, GPFS and Lustre alike.
constexpr const char* lock_name = ".lock";

struct flock whole_file(short type) {
  struct flock range {};
  range.l_type = type;
  return range;
}

}  // namespace

FolderLock::FolderLock(const std::filesystem::path& folder, Mode mode) {
  std::error_code error;
  create_directories(folder, error);
  if (!error) descriptor_ = ::open((folder / lock_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    throw InputError(fmt::format("cannot write to the output folder {}: {}", folder.string(),
                                 error ? error.message() : std::strerror(errno)));
  }
  auto range = whole_file(mode == Mode::shared ? F_RDLCK : F_WRLCK);
  if (::fcntl(descriptor_, F_OFD_SETLK, &range) == 0) return;
  const int cause = errno;
  ::close(descriptor_);
  if (cause == EAGAIN || cause == EACCES)
    throw InputError(fmt::format("another job is writing to {}", folder.string()));
  throw InputError(fmt::format("cannot lock the output folder {}: {}. Choose a file system that has locks",
                               folder.string(), std::strerror(cause)));
}

FolderLock::~FolderLock() {
  ::close(descriptor_);
}

bool FolderLock::is_held(const std::filesystem::path& folder) {
  const int descriptor = ::open((folder / lock_name).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  auto range = whole_file(F_WRLCK);
  const bool is_locked = ::fcntl(descriptor, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  ::close(descriptor);
  return is_locked;
}

}  // namespace bmrfmi
