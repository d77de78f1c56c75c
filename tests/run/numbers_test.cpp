#include <cmath>

#include <evopulse/random.hpp>

#include "kernels/exact_math.hpp"
#include "tests/support/test.hpp"

namespace evopulse::test {

TEST_CASE("the generator is Philox 4x32-10") {
  Random random(RandomKey{0});
  for (const std::uint32_t known : {0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U}) CHECK(random.bits() == known);
}

TEST_CASE("normal draws have mean 0 and variance 1") {
  Random random(RandomKey{1}.split(2));
  constexpr int kDraws = 100000;
  double sum = 0;
  double squares = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    const double value = random.normal();
    sum += value;
    squares += value * value;
  }
  CHECK(std::abs(sum / kDraws) < 0.01);
  CHECK(std::abs((squares / kDraws) - 1) < 0.02);
}

TEST_CASE("exact_exp2 agrees with libm") {
  for (int step = -400; step <= 400; ++step) {
    CHECK(std::abs((exact_exp2(step * 0.37) / std::exp2(step * 0.37)) - 1) < 1e-12);
  }
}

TEST_CASE("intervals follow Student's t") {
  const std::vector<double> three{1, 2, 3};
  CHECK(std::abs(estimate(three).high - 4.4841) < 1e-4);
  const std::vector<double> ten{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  CHECK(std::abs(estimate(ten).low - 3.3341) < 1e-4);
  CHECK(std::isnan(estimate(std::span(ten).first(1)).low));
}

TEST_CASE("an option takes typed text and refuses what is out of range") {
  const OptionInfo population{.name = "population", .low = 1, .high = 1e9, .kind = ValueKind::whole};
  CHECK(population.accept("1e6") == Value(1000000));
  for (const char* bad : {"0", "1.5", "nan", "", "12x", "1e99"}) {
    CHECK_CONTAINS(error_from([&] { population.accept(bad); }),
                   "population must be a whole number from 1 to 1000000000");
  }
}

}  // namespace evopulse::test
