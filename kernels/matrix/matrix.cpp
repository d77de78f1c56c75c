#include "kernels/matrix/matrix.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/line_buffer.hpp"
#include "kernels/matrix/tile.hpp"
#include "kernels/portable.hpp"

namespace evopulse {
namespace {

// The operands are packed a few slabs at a time, once for all threads. A task then takes one square of the result.
constexpr std::size_t kPanelDepth = 2 * kSlab;
constexpr std::size_t kSquare = 96;

// How many items, of so many numbers each, make a task that is worth another thread's while.
std::size_t grain_for(std::size_t numbers) { return divide_up<std::size_t>(1U << 15U, numbers + 1); }

Panel packed(const Backend& backend, ConstView operand, std::size_t begin, LineBuffer<double>& buffer) {
  const std::size_t depth = std::min(kPanelDepth, operand.columns - begin);
  const std::size_t tiles = divide_up(operand.rows, kTileWidth);
  const Panel panel{buffer.reserve(tiles * kTileWidth * depth), begin, begin + depth, operand.part};
  backend.parallel_for(tiles, grain_for(kTileWidth * depth), [&](std::size_t first, std::size_t end) {
    pack_rows(operand, first * kTileWidth, end * kTileWidth, panel);
  });
  return panel;
}

void clear(const Backend& backend, MatrixView<double> matrix) {
  backend.parallel_for(matrix.rows, grain_for(matrix.columns), [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) std::fill_n(&matrix(row, 0), matrix.columns, 0.0);
  });
}

void copy_transposed(const Backend& backend, ConstView from, MatrixView<double> to) {
  backend.parallel_for(divide_up(from.rows, kStrip), grain_for(kStrip * from.columns), [&](auto begin, auto end) {
    for (std::size_t top = begin * kStrip; top < end * kStrip; top += kStrip) {
      for (std::size_t column = 0; column < from.columns; ++column) {
        for (std::size_t row = top; row < std::min(top + kStrip, from.rows); ++row) to(column, row) = from(row, column);
      }
    }
  });
}

void set_product(const Backend& backend, MatrixView<double> result, ConstView a, ConstView b, double factor = 1) {
  clear(backend, result);
  add_product(backend, result, a, b, factor);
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
  const auto spare = matrix.block(0, half, half, rest);
  invert_factor(backend, first, penalty);
  set_product(backend, spare, first.lower(), corner.transposed());
  add_gram(backend, second, spare.transposed(), -1);
  set_product(backend, corner, spare.transposed(), first.lower());
  invert_factor(backend, second, penalty);
  copy_transposed(backend, corner, spare);
  set_product(backend, corner, second.lower(), spare.transposed(), -1);
  clear(backend, spare);
}

}  // namespace

void add_product(const Backend& backend, MatrixView<double> sum, ConstView a, ConstView b, double factor) {
  thread_local LineBuffer<double> left_buffer;
  thread_local LineBuffer<double> right_buffer;
  const std::size_t across = divide_up(sum.columns, kSquare);
  for (std::size_t depth = 0; depth < a.columns; depth += kPanelDepth) {
    const Panel left = packed(backend, a, depth, left_buffer);
    const Panel right = b.transposed() == a ? left : packed(backend, b.transposed(), depth, right_buffer);
    const PanelProduct panels{sum, left, right, factor};
    backend.parallel_for(divide_up(sum.rows, kSquare) * across, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t square = begin; square < end; ++square) {
        add_square(panels, square / across * kSquare, square % across * kSquare, kSquare);
      }
    });
  }
}

void add_gram(const Backend& backend, MatrixView<double> sum, ConstView a, double factor) {
  add_product(backend, sum.lower(), a, a.transposed(), factor);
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

std::vector<double> column_squares(const Matrix& matrix) {
  std::vector<double> squares(matrix.columns());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t i = 0; i < squares.size(); ++i) squares[i] += matrix(row, i) * matrix(row, i);
  }
  return squares;
}

}  // namespace evopulse
