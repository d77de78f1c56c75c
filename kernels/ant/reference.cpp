// The rules of the ant, stated plainly. The tuned kernels pack them differently, and tests hold them to this file.
#include <array>
#include <numeric>
#include <vector>

#include <evopulse/ant/ant.hpp>

#include "kernels/ant/scorer.hpp"

namespace evopulse::ant {
namespace {

class Network {
 public:
  Network(const std::int16_t* weights, int hidden) : weights_(weights), hidden_(hidden) {}

  Step step(bool food_ahead) {
    const int sense = food_ahead ? kFood : kNoFood;
    const int units = unit_count(hidden_);
    update(0, hidden_, sense);
    update(hidden_, units, sense);
    Step step{.food_ahead = food_ahead, .hidden_firing = firing(0, hidden_)};
    step.outputs_firing = firing(hidden_, units);
    if (step.outputs_firing != 0) {
      step.action = static_cast<Action>(std::countr_zero(step.outputs_firing));
      std::fill_n(&states_[hidden_], kOutputs, 0);
    }
    return step;
  }

 private:
  int weight(int source, int unit) const { return weights_[(source * unit_count(hidden_)) + unit]; }

  std::uint64_t firing(int first, int end) const {
    std::uint64_t bits = 0;
    for (int unit = first; unit < end; ++unit) bits |= std::uint64_t{states_[unit] >= kThreshold} << (unit - first);
    return bits;
  }

  // Updates a range of units all at once.
  void update(int first, int end, int sense) {
    const std::uint64_t fired = firing(0, hidden_);
    for (int unit = first; unit < end; ++unit) {
      int sum = states_[unit] + weight(sense, unit);
      for (int from = 0; from < hidden_; ++from)
        sum += weight(kSenses + from, unit) * static_cast<int>(fired >> from & 1U);
      states_[unit] = clamp_to_one(sum);
    }
  }

  const std::int16_t* weights_;
  int hidden_;
  std::array<int, unit_count(kMostHidden)> states_{};
};

Pose start_of(const Trail& trail) { return {trail.start % trail.width, trail.start / trail.width}; }

Pose moved(Pose pose, const Trail& trail) {
  constexpr std::array<int, 4> kEast{1, 0, -1, 0};
  constexpr std::array<int, 4> kSouth{0, 1, 0, -1};
  const auto heading = static_cast<std::size_t>(pose.heading);
  return {(pose.x + kEast[heading] + trail.width) % trail.width,
          (pose.y + kSouth[heading] + trail.height) % trail.height, pose.heading};
}

Pose turned(Pose pose, int quarters) {
  return {pose.x, pose.y, static_cast<Heading>((static_cast<int>(pose.heading) + quarters) % 4)};
}

// Eats from the trail and then puts the food back. Returns the score.
int walk_trail(Network network, Trail& trail, std::vector<Step>* trace) {
  std::vector<int> eaten;
  Pose pose = start_of(trail);
  for (int count = 0; count < trail.steps; ++count) {
    const Pose ahead = moved(pose, trail);
    const int cell = (ahead.y * trail.width) + ahead.x;
    Step step = network.step(trail.food[cell] != 0);
    if (step.action == Action::right) pose = turned(pose, 1);
    if (step.action == Action::left) pose = turned(pose, 3);
    if (step.action == Action::forward) pose = ahead;
    if (step.ate()) {
      trail.food[cell] = 0;
      eaten.push_back(cell);
    }
    step.pose = pose;
    step.score = static_cast<int>(eaten.size());
    if (trace != nullptr) trace->push_back(step);
  }
  for (const int cell : eaten) trail.food[cell] = 1;
  return static_cast<int>(eaten.size());
}

class ReferenceScorer : public Scorer {
 public:
  ReferenceScorer(std::span<const Trail> trails, Backend backend)
      : trails_(trails.begin(), trails.end()), backend_(std::move(backend)) {}

  void score(const AntSource& source, int hidden, std::span<std::int32_t> scores) override {
    backend_.parallel_for(scores.size(), 64, [&](std::size_t begin, std::size_t end) {
      std::vector<Trail> trails = trails_;
      Rows row(octet_count(hidden));
      for (std::size_t ant = begin; ant < end; ++ant) {
        source(ant, 1, row.data());
        scores[ant] = 0;
        for (Trail& trail : trails) scores[ant] += walk_trail({weights_of(row.data()), hidden}, trail, nullptr);
      }
    });
  }

 private:
  std::vector<Trail> trails_;
  Backend backend_;
};

}  // namespace

int Trail::food_count() const { return std::reduce(food.begin(), food.end(), 0); }

Walk trace_walk(const Ant& ant, Trail trail) {
  Walk made{.start = start_of(trail)};
  made.steps.reserve(trail.steps);
  made.score = walk_trail({ant.weights.data(), ant.hidden}, trail, &made.steps);
  return made;
}

std::unique_ptr<Scorer> make_reference_scorer(std::span<const Trail> trails, const Backend& backend) {
  return std::make_unique<ReferenceScorer>(trails, backend);
}

}  // namespace evopulse::ant
