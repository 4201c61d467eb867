// What the HDF5 reader and writer share: checked calls and identifiers that close themselves.
#pragma once

#include <hdf5.h>

#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "bmrfmi/io/hdf5.hpp"

namespace bmrfmi::hdf5 {

class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

/// Passes a call's result through, or throws `failure` followed by the library's innermost reason.
template <class Error>
struct Check {
  std::string failure;

  template <class Result>
  Result operator()(Result result) const {
    if (result >= 0) return result;
    std::string reason;
    const auto keep = [](unsigned, const H5E_error2_t* error, void* text) -> herr_t {
      *static_cast<std::string*>(text) = error->desc;
      return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep, &reason);
    // The system's own message, if there is one, stands quoted amid times and addresses.
    const std::string label = "error message = '";
    if (const std::size_t start = reason.find(label); start != std::string::npos) {
      reason.erase(0, start + label.size());
      reason = reason.substr(0, reason.find('\''));
    }
    throw Error(failure + ": " + reason);
  }

  Handle own(hid_t id) const { return Handle((*this)(id)); }

  /// The first HDF5 call of a reader or writer.
  Handle file_access() const {
    // The library's exit handler crashes on a file that a full disk kept from closing.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
    // Locks fail on some cluster file systems, and no file is changed once it has its name.
    (*this)(H5Pset_file_locking(access, false, true));
    return access;
  }

  Handle space(const Hdf5Shape& shape) const {
    const std::vector<hsize_t> sizes(shape.begin(), shape.end());
    return own(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
  }

  Handle block(hid_t dataset, const Hdf5Shape& start, const Hdf5Shape& shape) const {
    Handle selection = own(H5Dget_space(dataset));
    if (std::cmp_not_equal(H5Sget_simple_extent_ndims(selection), shape.size())) {
      throw Error(failure + ": it has the wrong number of dimensions");
    }
    const std::vector<hsize_t> offsets(start.begin(), start.end());
    const std::vector<hsize_t> sizes(shape.begin(), shape.end());
    (*this)(H5Sselect_hyperslab(selection, H5S_SELECT_SET, offsets.data(), nullptr, sizes.data(), nullptr));
    return selection;
  }
};

template <Hdf5Number T>
hid_t native_type() {
  if (std::same_as<T, float>) return H5T_NATIVE_FLOAT;
  return std::same_as<T, double> ? H5T_NATIVE_DOUBLE : H5T_NATIVE_UINT32;
}

inline std::size_t value_count(const Hdf5Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

}  // namespace bmrfmi::hdf5
