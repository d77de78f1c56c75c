#include <array>
#include <bit>
#include <mutex>
#include <utility>
#include <vector>

#include "kernels/ant/cpu/course.hpp"
#include "kernels/ant/scorer.hpp"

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

#include "kernels/ant/cpu/network.inc"
#include "kernels/ant/cpu/places.inc"
// After those, which it uses.
#include "kernels/ant/cpu/food.inc"

constexpr int kMostVectors = 4;

// Ants that walk together: enough vectors to keep the processor busy, and few enough for the first-level cache.
struct Team {
  int hidden;
  int vectors;
  Vector* weights;  // [vector][weight], padded like a row
  std::uint32_t* larders;
  std::size_t larder_size;
  std::array<std::int32_t, kMostVectors * kLanes> scores;
};

template <class Food>
void walk_team(Team& team, const Course& course) {
  const int vectors = team.vectors;
  const Axis across(course.width, static_cast<int>(Heading::east));
  const Axis down(course.height, static_cast<int>(Heading::south));
  Networks networks[kMostVectors];
  Nerves nerves[kMostVectors];
  Places places[kMostVectors];
  Food food[kMostVectors];
  for (int at = 0; at < vectors; ++at) {
    const Vector zero = hn::Zero(kAnts);
    networks[at].weights = team.weights + (at * octet_count(team.hidden) * kOctet);
    for (int unit = 0; unit < unit_count(team.hidden); ++unit) networks[at].states[unit] = zero;
    nerves[at] = {{}, zero, zero};
    places[at] = {splat(course.start % course.width), splat(course.start / course.width), splat(kEast), zero, zero};
    food[at].start(course, team.larders + (at * kLanes * team.larder_size));
  }

  // The world moves once more than the networks do: first to look, and last to eat.
  const Think think_step = think_for(team.hidden);
  for (int step = 0; step <= course.steps; ++step) {
    if (step > 0) think_step(networks, nerves, vectors, team.hidden);
    for (int at = 0; at < vectors; ++at) {
      places[at].move(nerves[at], across, down);
      const Vector eating = hn::And(nerves[at].forward, hn::Load(kAnts, nerves[at].food_ahead));
      food[at].eat_and_look(eating, places[at], nerves[at].food_ahead);
    }
  }
  for (int at = 0; at < vectors; ++at) food[at].finish(&team.scores[at * kLanes]);
}

bool has_vectors() { return true; }

void score_range(std::span<const Course> courses, const AntSource& source, int hidden, std::size_t first,
                 std::span<std::int32_t> scores, std::vector<std::uint32_t>& larders) {
  constexpr int kCacheBytes = 32 << 10;
  const int octets = octet_count(hidden);
  const std::size_t most = std::clamp<int>(kCacheBytes / (octets * kOctet * sizeof(Vector)), 1, kMostVectors) * kLanes;
  std::uint32_t most_food = 0;
  for (const Course& course : courses) most_food = std::max(most_food, course.numbers.count);
  const std::size_t larder_size = Larder::size_for(Larder::words_for(most_food));

  Rows rows(most * octets);  // lanes past the last ant walk whatever is left here
  larders.resize(std::max(larders.size(), std::min(most, round_up<std::size_t>(scores.size(), kLanes)) * larder_size));
  const auto weights = hwy::AllocateAligned<std::int16_t>(most * octets * kOctet);
  Team team{hidden, 0, reinterpret_cast<Vector*>(weights.get()), larders.data(), larder_size, {}};
  for (std::size_t done = 0; done < scores.size(); done += most) {
    const std::size_t count = std::min(most, scores.size() - done);
    source(first + done, count, rows.data());
    team.vectors = divide_up<int>(count, kLanes);
    team.scores.fill(0);
    for (int at = 0; at < team.vectors; ++at) {
      transpose(&rows[at * kLanes * octets], octets, team.weights + (at * octets * kOctet));
    }
    for (const Course& course : courses) (course.hash ? walk_team<HashedFood> : walk_team<ListedFood>)(team, course);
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
    constexpr std::size_t kShare = 128;  // fills whole vectors on every target
    backend_.parallel_for(divide_up(scores.size(), kShare), 2, [&](std::size_t begin, std::size_t end) {
      const auto some = scores.first(std::min(end * kShare, scores.size())).subspan(begin * kShare);
      std::vector<std::uint32_t> larders = borrow_larders();
      HWY_DYNAMIC_DISPATCH(score_range)(courses_, source, hidden, begin * kShare, some, larders);
      const std::scoped_lock lock(mutex_);
      spare_larders_.push_back(std::move(larders));
    });
  }

 private:
  // They come back all zeros. With much food, making them anew would take longer than the walks.
  std::vector<std::uint32_t> borrow_larders() {
    const std::scoped_lock lock(mutex_);
    if (spare_larders_.empty()) return {};
    std::vector<std::uint32_t> larders = std::move(spare_larders_.back());
    spare_larders_.pop_back();
    return larders;
  }

  std::vector<Course> courses_;
  Backend backend_;
  std::mutex mutex_;
  std::vector<std::vector<std::uint32_t>> spare_larders_;
};

}  // namespace

std::unique_ptr<Scorer> make_simd_scorer(std::span<const Trail> trails, const Backend& backend) {
  if (!HWY_DYNAMIC_DISPATCH(has_vectors)()) return make_reference_scorer(trails, backend);
  return std::make_unique<SimdScorer>(trails, backend);
}

}  // namespace evopulse::ant
#endif
