#include "kernels/matrix/matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "kernels/matrix/tile.hpp"
#include "kernels/portable.hpp"

namespace evopulse {
namespace {

// A task is one square of the result. Its operands are packed a slab at a time, to stay in the second-level cache.
constexpr std::size_t kSquare = 192;
constexpr std::size_t kSlab = 192;  // sets the order of the sums: changing it changes every model's last bits

// Rearranges [depth][columns] as [strip][depth][kWidth]. The last strip's spare columns keep whatever they held: they
// reach only sums that are thrown away.
template <std::size_t kWidth>
void pack(ConstView from, std::vector<double>& to) {
  to.resize(std::max(to.size(), round_up(from.columns, kWidth) * from.rows));
  const auto copy = [&](std::size_t first, std::size_t k, auto width) {
    double* strip = &to[first * from.rows + k * kWidth];
    for (std::size_t i = 0; i < width; ++i) strip[i] = from(k, first + i);
  };
  // Whole strips have a fixed width, which unrolls. The loops follow the order of memory.
  constexpr std::integral_constant<std::size_t, kWidth> kWhole;
  const std::size_t whole = from.columns - from.columns % kWidth;
  if (from.row_step < from.column_step) {
    for (std::size_t first = 0; first < whole; first += kWidth) {
      for (std::size_t k = 0; k < from.rows; ++k) copy(first, k, kWhole);
    }
  } else {
    for (std::size_t k = 0; k < from.rows; ++k) {
      for (std::size_t first = 0; first < whole; first += kWidth) copy(first, k, kWhole);
    }
  }
  for (std::size_t k = 0; k < from.rows && whole < from.columns; ++k) copy(whole, k, from.columns - whole);
}

void add_tile(MatrixView<double> sum, const ProductTile& tile, double factor) {
  for (std::size_t row = 0; row < std::min(sum.rows, kTileRows); ++row) {
    for (std::size_t i = 0; i < std::min(sum.columns, kTileColumns); ++i) sum(row, i) += factor * tile[row][i];
  }
}

void add_square(MatrixView<double> sum, ConstView a, ConstView b, double factor, bool lower) {
  thread_local std::vector<double> packed_a;
  thread_local std::vector<double> packed_b;
  ProductTile tile;
  for (std::size_t k = 0; k < a.columns; k += kSlab) {
    const std::size_t depth = std::min(kSlab, a.columns - k);
    pack<kTileRows>(a.transposed().block(k, 0, depth, sum.rows), packed_a);
    pack<kTileColumns>(b.block(k, 0, depth, sum.columns), packed_b);
    for (std::size_t column = 0; column < sum.columns; column += kTileColumns) {
      for (std::size_t row = 0; row < sum.rows; row += kTileRows) {
        if (lower && row + kTileRows <= column) continue;
        multiply_tile(&packed_a[row * depth], &packed_b[column * depth], depth, tile);
        add_tile(sum.block(row, column, sum.rows - row, sum.columns - column), tile, factor);
      }
    }
  }
}

void add_squares(const Backend& backend, MatrixView<double> sum, ConstView a, ConstView b, double factor, bool lower) {
  if (a.columns == 0) return;
  const std::size_t across = divide_up(sum.columns, kSquare);
  const std::size_t squares = divide_up(sum.rows, kSquare) * across;
  const auto add = [&](std::size_t begin, std::size_t end) {
    for (std::size_t square = begin; square < end; ++square) {
      const std::size_t row = square / across * kSquare;
      const std::size_t column = square % across * kSquare;
      if (lower && row < column) continue;
      const std::size_t height = std::min(kSquare, sum.rows - row);
      const std::size_t width = std::min(kSquare, sum.columns - column);
      add_square(sum.block(row, column, height, width), a.block(row, 0, height, a.columns),
                 b.block(0, column, b.rows, width), factor, lower && row == column);
    }
  };
  if (squares == 1) return add(0, 1);
  backend.parallel_for(squares, 1, add);
}

void clear(MatrixView<double> matrix) {
  for (std::size_t row = 0; row < matrix.rows; ++row) std::fill_n(&matrix(row, 0), matrix.columns, 0.0);
}

// Cholesky's factorisation and its inversion at once, by halves, so that nearly all the work is large products.
void invert_factor(const Backend& backend, MatrixView<double> matrix, double penalty) {
  if (matrix.rows == 1) {
    matrix(0, 0) = 1 / std::sqrt(std::max(matrix(0, 0), 0.0) + penalty);  // rounding may leave a pivot below 0
    return;
  }
  const std::size_t half = matrix.rows / 2;
  const std::size_t rest = matrix.rows - half;
  const auto first = matrix.block(0, 0, half, half);
  const auto corner = matrix.block(half, 0, rest, half);
  const auto second = matrix.block(half, half, rest, rest);
  invert_factor(backend, first, penalty);
  Matrix link = product(backend, corner, first.transposed());
  add_gram(backend, second, link, -1);
  link = product(backend, link, first);
  invert_factor(backend, second, penalty);
  clear(corner);
  add_product(backend, corner, second, link, -1);
  clear(matrix.block(0, half, half, rest));
}

}  // namespace

void add_product(const Backend& backend, MatrixView<double> sum, ConstView a, ConstView b, double factor) {
  add_squares(backend, sum, a, b, factor, false);
}

void add_gram(const Backend& backend, MatrixView<double> sum, ConstView a, double factor) {
  add_squares(backend, sum, a, a.transposed(), factor, true);
}

Matrix product(const Backend& backend, ConstView a, ConstView b) {
  Matrix result(a.rows, b.columns);
  add_product(backend, result.view(), a, b);
  return result;
}

Matrix inverse_factor(const Backend& backend, Matrix gram, double penalty) {
  if (gram.rows() > 0) invert_factor(backend, gram.view(), penalty);
  return gram;
}

double dot(std::span<const double> a, std::span<const double> b) {
  std::array<double, 8> sums{};  // independent sums, which the compiler may keep in vectors
  const std::size_t whole = a.size() - a.size() % sums.size();
  for (std::size_t i = 0; i < whole; i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  double total = 0;
  for (std::size_t i = whole; i < a.size(); ++i) total += a[i] * b[i];
  for (const double sum : sums) total += sum;
  return total;
}

std::vector<double> column_squares(const Matrix& matrix) {
  std::vector<double> squares(matrix.columns());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t i = 0; i < squares.size(); ++i) squares[i] += matrix(row, i) * matrix(row, i);
  }
  return squares;
}

}  // namespace evopulse
