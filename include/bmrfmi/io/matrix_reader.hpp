#pragma once

#include <filesystem>

#include "bmrfmi/core/expression.hpp"
#include "bmrfmi/io/sheet.hpp"

namespace bmrfmi {

/// A matrix as its file has it: unsorted, perhaps transposed, with repeated names and NaN for missing values.
struct MatrixFile {
  Expression matrix;
  /// What a series matrix or a GCT 1.3 file says about its samples; otherwise no rows.
  Sheet samples;
};

/// A table of any of the formats in docs/inputs.md, or an HDF5 file.
MatrixFile read_matrix(const std::filesystem::path& file, Notes& notes);

bool is_hdf5_file(const std::filesystem::path& file);

Expression read_hdf5_matrix(const std::filesystem::path& file, Notes& notes);

}  // namespace bmrfmi
