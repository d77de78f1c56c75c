#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "kernels/ant/cpu/course.hpp"
#include "kernels/ant/scorer.hpp"
#include "kernels/spares.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/ant/cpu/simd_scorer.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace evopulse::ant::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

bool has_vectors() { return false; }
void score_range(std::span<const Course>, const AntSource&, int, std::size_t, std::span<std::int32_t>,
                 std::vector<std::uint32_t>&) {}

#else

namespace hn = hwy::HWY_NAMESPACE;

// clang-format off: each uses those before it.
#include "kernels/add_if.inc"
#include "kernels/ant/cpu/lanes.inc"
#include "kernels/ant/cpu/places.inc"
#include "kernels/ant/cpu/network.inc"
#include "kernels/ant/cpu/food.inc"
// clang-format on

// Ants that walk together: enough vectors to keep the processor busy, and few enough for the first-level cache.
struct Team {
  Networks networks;  // the first vector's
  int vectors;
  Think think;
  std::uint32_t* larders;
  std::size_t larder_size;
  std::array<std::int32_t, kMostVectors * kLanes> scores;
};

template <class Food>
struct World {
  Places places;
  Food food;
};

// Nothing aliases, so the trail's tables stay in registers from one vector to the next.
template <class Food>
HWY_NOINLINE HWY_FLATTEN void act_all(const Course& HWY_RESTRICT course, const Grid& HWY_RESTRICT grid,
                                      World<Food>* HWY_RESTRICT worlds, Nerves* HWY_RESTRICT nerves, int vectors) {
  for (int at = 0; at < vectors; ++at) {
    worlds[at].places.move(nerves[at].swing, grid);
    worlds[at].food.eat_and_look(course, worlds[at].places, nerves[at]);
  }
}

template <class Food>
void walk_with(Team& team, const Course& course) {
  const Grid grid(course, Food::row_pitch(course));
  World<Food> worlds[kMostVectors];
  Nerves nerves[kMostVectors];
  for (int at = 0; at < team.vectors; ++at) {
    wake(team.networks.next(at));
    worlds[at].places = Places::at_start(course, Food::row_pitch(course));
    worlds[at].food.start(course, team.larders + (at * kLanes * team.larder_size));
    nerves[at] = {splat(kNoSwing), hn::FirstN(kAnts, 0)};
  }
  act_all(course, grid, worlds, nerves, team.vectors);
  for (int step = 0; step < course.steps; ++step) {
    team.think(team.networks.vectors, team.networks.hidden, nerves, team.vectors);
    act_all(course, grid, worlds, nerves, team.vectors);
  }
  for (int at = 0; at < team.vectors; ++at) worlds[at].food.finish(course, &team.scores[at * kLanes]);
}

template <int kWords = 2>
void walk(Team& team, const Course& course) {
  if constexpr (kWords * FoodHash::kSlotsPerWord > FoodHash::kSlots) {
    walk_with<ListedFood>(team, course);
  } else if (course.hash && course.hash->slots <= kWords * FoodHash::kSlotsPerWord) {
    walk_with<HashedFood<kWords> >(team, course);
  } else {
    walk<kWords + 2>(team, course);
  }
}

bool has_vectors() { return true; }

void score_range(std::span<const Course> courses, const AntSource& source, int hidden, std::size_t first,
                 std::span<std::int32_t> scores, std::vector<std::uint32_t>& larders) {
  constexpr int kCacheBytes = 18 << 10;  // half a first-level cache, since two threads may share a core
  const int octets = octet_count(hidden);
  const std::size_t most =
      std::clamp<int>(kCacheBytes / (Networks::size_for(hidden) * sizeof(Vector)), 1, kMostVectors) * kLanes;
  std::uint32_t most_food = 0;
  for (const Course& course : courses) most_food = std::max(most_food, course.numbers.count);
  const std::size_t larder_size = Larder::size_for(Larder::words_for(most_food));

  Rows rows(most * octets);  // lanes past the last ant walk whatever is left here
  larders.resize(std::max(larders.size(), std::min(most, round_up<std::size_t>(scores.size(), kLanes)) * larder_size));
  const auto memory = hwy::AllocateAligned<std::int16_t>(most * Networks::size_for(hidden));
  Team team{{reinterpret_cast<Vector*>(memory.get()), hidden}, 0, think_for(hidden), larders.data(), larder_size};
  for (std::size_t done = 0; done < scores.size(); done += most) {
    const std::size_t count = std::min(most, scores.size() - done);
    source(first + done, count, rows.data());
    team.vectors = divide_up<int>(count, kLanes);
    team.scores.fill(0);
    for (int at = 0; at < team.vectors; ++at) transpose(&rows[at * kLanes * octets], team.networks.next(at));
    for (const Course& course : courses) walk(team, course);
    std::copy_n(team.scores.begin(), count, &scores[done]);
  }
}

#endif

}  // namespace evopulse::ant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace evopulse::ant {

HWY_EXPORT(has_vectors);
HWY_EXPORT(score_range);

namespace {

class SimdScorer : public Scorer {
 public:
  SimdScorer(std::span<const Trail> trails, Backend backend)
      : courses_(trails.begin(), trails.end()), backend_(std::move(backend)) {}

  void score(const AntSource& source, int hidden, std::span<std::int32_t> scores) override {
    constexpr std::size_t kShare = 256;  // fills whole vectors on every target
    backend_.parallel_for(divide_up(scores.size(), kShare), 1, [&](std::size_t begin, std::size_t end) {
      const auto some = scores.first(std::min(end * kShare, scores.size())).subspan(begin * kShare);
      larders_.lend([] { return Larders(); },
                    [&](Larders& larders) {
                      HWY_DYNAMIC_DISPATCH(score_range)(courses_, source, hidden, begin * kShare, some, larders);
                    });
    });
  }

 private:
  using Larders = std::vector<std::uint32_t>;

  std::vector<Course> courses_;
  Backend backend_;
  Spares<Larders> larders_;  // they come back all zeros; with much food, clearing them would outlast the walks
};

}  // namespace

std::unique_ptr<Scorer> make_simd_scorer(std::span<const Trail> trails, const Backend& backend) {
  if (!HWY_DYNAMIC_DISPATCH(has_vectors)()) return make_reference_scorer(trails, backend);
  return std::make_unique<SimdScorer>(trails, backend);
}

}  // namespace evopulse::ant
#endif
