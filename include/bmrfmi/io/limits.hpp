// Sizes far above real use. Past one of them a file is refused before it can exhaust the memory.
#pragma once

#include <cstddef>

namespace bmrfmi::limits {

inline constexpr std::size_t line_bytes = std::size_t{64} << 20;
inline constexpr std::size_t lines_above_table = 10'000;
inline constexpr std::size_t name_bytes = 1'000;
inline constexpr std::size_t columns = 1'000'000;
/// Of a matrix, a sample sheet or an id map; also the names in a network.
inline constexpr std::size_t rows = 5'000'000;
inline constexpr std::size_t matrix_values = 2'000'000'000;
inline constexpr std::size_t sheet_cells = 50'000'000;
inline constexpr std::size_t edges = 200'000'000;
/// Of a covariate, each of whose levels is a column of the model.
inline constexpr std::size_t levels = 500;
/// Squares of values must not overflow.
inline constexpr double magnitude = 1e100;

}  // namespace bmrfmi::limits
