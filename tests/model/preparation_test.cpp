#include <cmath>
#include <limits>

#include "tests/model/models.hpp"

namespace evopulse::np::test_cases {
namespace {

constexpr float kGap = std::numeric_limits<float>::quiet_NaN();

std::vector<Sample> as_they_are(const std::vector<float>& raw) {
  return prepare(one_thread(), Preparation(1), dataset_of({raw})).samples;
}

std::vector<Sample> standardised(const std::vector<float>& raw) {
  const Dataset data = dataset_of({raw});
  return prepare(one_thread(), fit_preparation(one_thread(), data), data).samples;
}

TEST_CASE("the default scaling rounds to 256ths and saturates") {
  CHECK(as_they_are({0, 85, 127.999F, 127.997F, 128.003F, 256, -5, 1e38F}) ==
        std::vector<Sample>{0, 85 * 256, 32768, 32767, 32769, 65535, 0, 65535});
}

TEST_CASE("gaps are filled by a line, and at the ends by their neighbour") {
  CHECK(as_they_are({1, kGap, 3}) == as_they_are({1, 2, 3}));
  CHECK(as_they_are({kGap, 9, kGap, kGap, 3, 4, kGap, kGap}) == as_they_are({9, 9, 7, 5, 3, 4, 4, 4}));
  CHECK(as_they_are({kGap, kGap}) == as_they_are({128, 128}));
  std::vector<float> longest(kMaxLength, kGap);
  longest.back() = 256;
  CHECK(as_they_are(longest) == std::vector<Sample>(kMaxLength, 65535));
}

TEST_CASE("a sample z deviations from the mean reads as 128 + 32 z, at any magnitude") {
  const std::vector<Sample> expected{96 * 256, 128 * 256, 160 * 256};
  CHECK(standardised({-1, kGap, 1}) == expected);
  CHECK(standardised({1e7F, kGap, 1e7F + 2}) == expected);
  CHECK(standardised({1e23F, kGap, 3e23F}) == expected);
  CHECK(standardised({-3e38F, kGap, 3e38F}) == expected);
  CHECK(standardised({1e-30F, kGap, 3e-30F}) == expected);
}

TEST_CASE("a channel that never varies, or is all gaps, reads as 128") {
  for (const float value : {-0.99841144F, 0.F, 1e23F, kGap}) {
    CHECK(standardised(std::vector(1000, value)) == std::vector<Sample>(1000, 32768));
  }
}

TEST_CASE("each channel has its own scaling, whatever the number of threads") {
  Dice dice(1);
  Dataset data{.channels = 2};
  for (int signal = 0; signal < 500; ++signal)
    add_signal(data, std::array{random_number(dice), 5 + (signal % 2 * 4.F)});
  const Preparation preparation = fit_preparation(one_thread(), data);
  CHECK(preparation[1] == Scaling{7, 16});
  const Backend three({.kind = BackendKind::cpu, .threads = 3});
  CHECK(fit_preparation(three, data) == preparation);
  CHECK(prepare(three, preparation, data).samples == prepare(one_thread(), preparation, data).samples);
}

TEST_CASE("signals that programs cannot read are refused") {
  CHECK_CONTAINS(test::error_from([] { as_they_are(std::vector<float>(kMaxLength + 1)); }), "at most 65535");
  CHECK_CONTAINS(test::error_from([] { prepare(one_thread(), Preparation(2), dataset_of({{1}})); }), "channels");
}

}  // namespace
}  // namespace evopulse::np::test_cases
