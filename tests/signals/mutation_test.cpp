#include <evopulse/random.hpp>

#include "tests/fuzz/read_anything.hpp"
#include "tests/signals/support.hpp"

namespace evopulse::test {
namespace {

void mutate(std::string& text, Random& random) {
  constexpr std::string_view kTelling = ",;:\t \n\r\"'()#%@?.-e019";
  const std::size_t place = random.below(text.size());
  switch (random.below(4)) {
    case 0:
      text[place] = static_cast<char>(random.bits());
      break;
    case 1:
      text.insert(place, 1, kTelling[random.below(kTelling.size())]);
      break;
    case 2:
      text.erase(place + 1, 1 + random.below(8));
      break;
    default:
      text.insert(place, text.substr(random.below(text.size()), 20));
  }
}

}  // namespace

TEST_CASE("a damaged file gives sound signals or one line of refusal") {
  Random random(RandomKey{1});
  for (const std::string& seed : fuzz_seeds()) {
    INFO(seed);
    CHECK(read_anything(seed));
    for (int trial = 0; trial < 1000; ++trial) {
      std::string text = seed;
      for (std::uint32_t edits = 1 + random.below(4); edits > 0; --edits) mutate(text, random);
      INFO(text);
      REQUIRE_NOTHROW(read_anything(text));
    }
  }
}

}  // namespace evopulse::test
