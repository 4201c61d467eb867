#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>

#include "bmrfmi/core/error.hpp"
#include "bmrfmi/core/reshape.hpp"
#include "bmrfmi/io/hdf5.hpp"
#include "bmrfmi/io/limits.hpp"
#include "bmrfmi/io/matrix_reader.hpp"

namespace bmrfmi {
namespace {

std::string find_dataset(const Hdf5Reader& reader, const std::string& file, const Names& candidates) {
  for (const std::string& name : candidates) {
    if (reader.has_dataset(name)) return name;
  }
  throw InputError(
      fmt::format("{} has none of the datasets {}; an HDF5 matrix needs a dense /matrix, /genes and /samples",
                  file, examples(candidates, candidates.size())));
}

Names read_names(const Hdf5Reader& reader, const std::string& file, const Names& candidates) {
  const std::string dataset = find_dataset(reader, file, candidates);
  const Hdf5Shape shape = reader.shape(dataset);
  if (shape.size() != 1 || shape[0] == 0 || shape[0] > limits::rows)
    throw InputError(fmt::format("{}: /{} must be a list of 1 to {} names", file, dataset, limits::rows));
  Names names = reader.read_strings(dataset);
  const TableHeading heading{file, {dataset}, {}};
  for (std::string& name : names) name = heading.name(trimmed(name), 0, 0);
  return names;
}

}  // namespace

bool is_hdf5_file(const std::filesystem::path& file) {
  std::error_code ignored;
  // A look at a pipe would use up its first bytes.
  if (!std::filesystem::is_regular_file(file, ignored)) return false;
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "\x89HDF";
}

// The later names in each list are those of AnnData and loom.
Expression read_hdf5_matrix(const std::filesystem::path& file, Notes& notes) {
  const Hdf5Reader reader(file);
  const std::string dataset = find_dataset(reader, file, {"matrix", "expression", "counts", "X"});
  Expression matrix{read_names(reader, file, {"genes", "var/_index", "row_attrs/Gene"}),
                    read_names(reader, file, {"samples", "obs/_index", "col_attrs/CellID"}),
                    {}};
  const std::size_t genes = matrix.genes.size();
  const std::size_t samples = matrix.samples.size();
  if (genes * samples > limits::matrix_values)
    throw InputError(
        fmt::format("{} has more than the limit of {} values", file.string(), limits::matrix_values));
  const Hdf5Shape shape = reader.shape(dataset);
  const bool has_genes_in_rows = dataset != "X" && shape == Hdf5Shape{genes, samples};
  if (!has_genes_in_rows && shape != Hdf5Shape{samples, genes})
    throw InputError(fmt::format("{}: /{} is not a matrix of {} genes by {} samples", file.string(), dataset,
                                 genes, samples));
  if (has_genes_in_rows && genes == samples)
    add_warning(notes, "The matrix in {} is square; its rows are taken to be the genes.", file.string());

  matrix.values = reader.read<double>(dataset);
  for (double& value : matrix.values) {
    if (std::abs(value) > limits::magnitude && value != -std::numeric_limits<double>::infinity())
      throw InputError(fmt::format("{}: /{} holds the value {}", file.string(), dataset, value));
    value = std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value + 0.0;
  }
  if (!has_genes_in_rows) {
    std::swap(matrix.genes, matrix.samples);
    transpose(matrix);
  }
  return matrix;
}

}  // namespace bmrfmi
