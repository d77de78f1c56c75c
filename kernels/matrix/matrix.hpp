// Dense linear algebra for the classifier's read-out. BLAS and Eigen order their sums by the machine's caches and
// vector width; here the order is fixed, so the result is the same on every SIMD target and thread count.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <evopulse/backend.hpp>

namespace evopulse {

// Which part of a square matrix counts. An operand must hold zeros in the rest, which a product then mostly skips.
enum class Part : std::uint8_t { kWhole, kLower, kUpper };

template <class Number>
struct MatrixView {
  Number* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t row_step = 0;
  std::size_t column_step = 1;
  Part part = Part::kWhole;

  Number& operator()(std::size_t row, std::size_t column) const { return data[row * row_step + column * column_step]; }
  MatrixView transposed() const {
    const Part mirrored = part == Part::kLower ? Part::kUpper : Part::kLower;
    return {data, columns, rows, column_step, row_step, part == Part::kWhole ? part : mirrored};
  }
  MatrixView lower() const { return {data, rows, columns, row_step, column_step, Part::kLower}; }
  MatrixView block(std::size_t row, std::size_t column, std::size_t height, std::size_t width) const {
    return {data + row * row_step + column * column_step, height, width, row_step, column_step};
  }
  operator MatrixView<const double>() const { return {data, rows, columns, row_step, column_step, part}; }

  friend bool operator==(const MatrixView&, const MatrixView&) = default;
};
using ConstView = MatrixView<const double>;

// Row after row. It starts as zeros.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  double& operator()(std::size_t row, std::size_t column) { return values_[row * columns_ + column]; }
  double operator()(std::size_t row, std::size_t column) const { return values_[row * columns_ + column]; }
  std::span<double> row(std::size_t index) { return {values_.data() + index * columns_, columns_}; }
  std::span<const double> row(std::size_t index) const { return {values_.data() + index * columns_, columns_}; }
  std::span<const double> values() const { return values_; }

  // Adds rows at the bottom. An empty matrix takes their width.
  void append(const Matrix& more) {
    values_.insert(values_.end(), more.values_.begin(), more.values_.end());
    rows_ += more.rows_;
    columns_ = more.columns_;
  }

  MatrixView<double> view() { return {values_.data(), rows_, columns_, columns_}; }
  operator ConstView() const { return {values_.data(), rows_, columns_, columns_}; }
  ConstView transposed() const { return ConstView(*this).transposed(); }
  ConstView lower() const { return ConstView(*this).lower(); }

  friend bool operator==(const Matrix&, const Matrix&) = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<double> values_;
};

// sum += factor · a · b. The numbers of a row of `sum` must be neighbours.
void add_product(const Backend& backend, MatrixView<double> sum, ConstView a, ConstView b, double factor = 1);

// sum += factor · a · aᵀ, on and below the diagonal. What lies above it is left undefined.
void add_gram(const Backend& backend, MatrixView<double> sum, ConstView a, double factor = 1);

Matrix product(const Backend& backend, ConstView a, ConstView b);

// The lower triangular W with Wᵀ · W = (gram + penalty · I)⁻¹. It reads the lower triangle of a Gram matrix, and works
// in that matrix's own memory.
Matrix inverse_factor(const Backend& backend, Matrix gram, double penalty);

double dot(std::span<const double> a, std::span<const double> b);

// The sum of the squares in each column.
std::vector<double> column_squares(const Matrix& matrix);

}  // namespace evopulse
