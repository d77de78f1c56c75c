// The read-out's linear algebra, against plain loops and refits from scratch.
#include <algorithm>
#include <cmath>

#include <evopulse/random.hpp>

#include "host/np/boosted/ridge.hpp"
#include "host/np/boosted/selection.hpp"
#include "tests/support/test.hpp"

namespace evopulse::np::boosted {
namespace {

// Whole numbers, as taps are.
Matrix random_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  Random random(RandomKey{seed});
  Matrix matrix(rows, columns);
  for (std::size_t row = 0; row < rows; ++row)
    std::ranges::generate(matrix.row(row), [&] { return random.below(1000); });
  return matrix;
}

Matrix copy_of(ConstView view) {
  Matrix copy(view.rows, view.columns);
  for (std::size_t row = 0; row < view.rows; ++row) {
    for (std::size_t column = 0; column < view.columns; ++column) copy(row, column) = view(row, column);
  }
  return copy;
}

Matrix rows_of(const Matrix& matrix, std::size_t first, std::size_t count) {
  return copy_of(ConstView(matrix).block(first, 0, count, matrix.columns()));
}

double largest_gap(const Matrix& a, const Matrix& b) {
  REQUIRE(a.rows() == b.rows());
  REQUIRE(a.columns() == b.columns());
  double gap = 0;
  for (std::size_t i = 0; i < a.values().size(); ++i) gap = std::max(gap, std::abs(a.values()[i] - b.values()[i]));
  return gap;
}

Matrix gram_of(const Backend& backend, const Matrix& rows) { return product(backend, rows, rows.transposed()); }

Matrix ridge_weights(const Backend& backend, const Matrix& taps, const Matrix& targets, double penalty) {
  const Matrix factor = inverse_factor(backend, gram_of(backend, taps), penalty);
  return product(backend, factor.transposed(), product(backend, factor, product(backend, taps, targets)));
}

Backend on_threads(int threads) { return Backend({.kind = BackendKind::cpu, .threads = threads}); }

}  // namespace

TEST_CASE("products match plain loops at awkward sizes") {
  const Backend backend = on_threads(3);
  for (const auto [rows, depth, columns] :
       {std::array<std::size_t, 3>{1, 1, 1}, {7, 0, 3}, {5, 193, 17}, {200, 9, 385}}) {
    const Matrix a = random_matrix(depth, rows, 1);
    const Matrix b = random_matrix(depth, columns, 2);
    Matrix expected(rows, columns);
    for (std::size_t k = 0; k < depth; ++k) {
      for (std::size_t i = 0; i < rows * columns; ++i) {
        expected(i / columns, i % columns) += a(k, i / columns) * b(k, i % columns);
      }
    }
    CHECK(largest_gap(product(backend, a.transposed(), b), expected) == 0);
  }
}

TEST_CASE("the inverse factor inverts, with the same bits on every SIMD target and thread count") {
  const Backend backend = on_threads(1);
  const Matrix taps = TapScaling().add(backend, random_matrix(401, 300, 3));
  Matrix lower(401, 401);
  add_gram(backend, lower.view(), taps);
  const Matrix factor = inverse_factor(backend, lower, 2);

  Matrix penalised = gram_of(backend, taps);
  Matrix identity(401, 401);
  for (std::size_t i = 0; i < 401; ++i) {
    penalised(i, i) += 2;
    identity(i, i) = 1;
  }
  CHECK(largest_gap(product(backend, product(backend, factor, penalised), factor.transposed()), identity) < 1e-9);

  test::for_each_simd_target([&](const std::string& name) {
    INFO(name);
    CHECK(largest_gap(inverse_factor(on_threads(3), lower, 2), factor) == 0);
  });
}

TEST_CASE("held-out residuals are those of refitting without the signal") {
  constexpr std::size_t kSignals = 12;
  constexpr std::size_t kTapCount = 30;
  const Backend backend = on_threads(1);
  const Matrix targets = random_matrix(kSignals, 2, 4);
  DualRidge ridge(backend, targets);
  const Matrix by_signal = copy_of(ridge.add(random_matrix(kTapCount, kSignals, 5)).transposed());
  const Matrix held_out = ridge.fit(0.1).held_out;

  Matrix other_taps = rows_of(by_signal, 1, kSignals - 1);
  Matrix other_targets = rows_of(targets, 1, kSignals - 1);
  const std::vector<double> means = centre_columns(other_taps);
  const std::vector<double> biases = centre_columns(other_targets);
  const Matrix weights = ridge_weights(backend, copy_of(other_taps.transposed()), other_targets, 0.1 * kTapCount);
  for (std::size_t c = 0; c < 2; ++c) {
    double residual = targets(0, c) - biases[c];
    for (std::size_t tap = 0; tap < kTapCount; ++tap) residual -= weights(tap, c) * (by_signal(0, tap) - means[tap]);
    CHECK(std::abs(held_out(0, c) - residual) < 1e-8);
  }
}

TEST_CASE("solving for the signals or for the taps gives one read-out") {
  const Backend backend = on_threads(1);
  const Matrix taps = random_matrix(20, 60, 6);
  const Matrix truth = random_matrix(20, 3, 7);
  const Matrix targets = product(backend, taps.transposed(), truth);
  DualRidge dual(backend, targets);
  dual.add(rows_of(taps, 0, 7));
  dual.add(rows_of(taps, 7, 13));
  PrimalRidge primal(backend, 20, 3);
  primal.add(copy_of(ConstView(taps).block(0, 0, 20, 25)), rows_of(targets, 0, 25));
  primal.add(copy_of(ConstView(taps).block(0, 25, 20, 35)), rows_of(targets, 25, 35));

  const Weights by_signal = dual.best_weights();
  const Weights by_tap = std::move(primal).best_weights();
  CHECK(largest_gap(by_signal.weights, by_tap.weights) < 1e-6);
  CHECK(largest_gap(by_tap.weights, truth) < 3);
  CHECK(by_signal.means == by_tap.means);
  CHECK(by_signal.biases == by_tap.biases);
}

TEST_CASE("a ridge grown by blocks equals one fitted at once, and selection foresees each gain") {
  constexpr double kPenalty = 3;
  const Backend backend = on_threads(1);
  const Matrix taps = TapScaling().add(backend, random_matrix(12, 40, 8));
  Matrix targets = TapScaling().add(backend, random_matrix(40, 3, 9));
  centre_columns(targets);
  GrowingRidge ridge(backend, targets, kPenalty);
  const auto loss = [&] { return sum_of_squares(ridge.residuals()) + kPenalty * sum_of_squares(ridge.weights()); };
  ridge.add(rows_of(taps, 0, 3));
  ridge.add(rows_of(taps, 3, 5));

  ForwardSelection selection(backend, ridge, rows_of(taps, 8, 4));
  for (std::size_t candidate = 0; candidate < 4; ++candidate) {
    const double foreseen = loss() - selection.gain(candidate);
    selection.take(candidate);
    ridge.add(rows_of(taps, 8 + candidate, 1));
    CHECK(std::abs(loss() - foreseen) < 1e-9);
  }
  CHECK(largest_gap(ridge.weights(), ridge_weights(backend, taps, targets, kPenalty)) < 1e-9);
}

}  // namespace evopulse::np::boosted
