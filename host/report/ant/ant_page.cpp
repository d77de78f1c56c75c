#include <fmt/format.h>

#include <algorithm>
#include <bitset>

#include <evopulse/report.hpp>

#include "host/report/ant/pictures.hpp"
#include "host/report/study_sections.hpp"
#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

// For all trails together.
constexpr std::size_t kMostReplayedSteps = 20'000;
constexpr std::size_t kMostReplayedFood = 20'000;

std::string firing_digits(const ant::Step& step, int hidden) {
  using Cells = std::bitset<ant::kSenses + ant::kMostHidden + ant::kOutputs>;
  Cells cells = (Cells(step.hidden_firing) | Cells(step.outputs_firing) << hidden) << ant::kSenses;
  cells.set(step.food_ahead ? ant::kFood : ant::kNoFood);
  std::string digits;
  for (; cells.any(); cells >>= 4) digits += "0123456789abcdef"[(cells & Cells(15)).to_ulong()];
  return digits;
}

ReplayedWalk replayed_walk(const ant::Ant& ant, ant::Trail trail, std::size_t trails) {
  const int all_steps = trail.steps;
  trail.steps = std::min(all_steps, static_cast<int>(kMostReplayedSteps / trails));
  const ant::Walk walk = ant::walk(ant, trail);
  const std::vector<int> food = food_near(trail, walk, kMostReplayedFood / trails);
  const std::string caption = walk_caption(trail, walk);
  ReplayedWalk replayed{shown(trail.name), caption + '.', svg_of(draw_walk(trail, walk, food), caption), trail.width,
                        trail.height};
  if (trail.steps < all_steps) replayed.note += fmt::format(" The whole walk has {}.", counted(all_steps, "step"));
  if (std::ssize(food) < trail.food_count()) replayed.note += " Food far from the walk is not drawn.";

  const auto add = [&](const ant::Pose& pose, int deed, std::string firing) {
    replayed.poses.push_back((4 * ((pose.y * trail.width) + pose.x)) + static_cast<int>(pose.heading));
    replayed.deeds.push_back(deed);
    replayed.firing.push_back(std::move(firing));
  };
  add(walk.start, static_cast<int>(ant::Action::nothing), "");
  for (const ant::Step& step : walk.steps) {
    add(step.pose, static_cast<int>(step.action) + (step.ate() ? 4 : 0), firing_digits(step, ant.hidden));
  }
  return replayed;
}

Section replay_section(const Study& study, const Run& run, std::span<const ant::Trail> trails) {
  const ant::Ant ant = ant::parse_ant(run.best);
  Replay replay{svg_of(draw_circuit(ant), "The ant's circuit")};
  for (ant::Trail trail : trails) {
    if (const auto steps = to_number(value_of(run.settings, "steps"))) trail.steps = static_cast<int>(*steps);
    replay.walks.push_back(replayed_walk(ant, std::move(trail), trails.size()));
  }
  return {"The best ant",
          which_run(study, run, "best_score") + "Food is orange until it is eaten. Units light up while they fire.",
          std::move(replay)};
}

}  // namespace

std::string ant_page(const Study& study, std::span<const ant::Trail> trails) {
  std::vector<Section> own;
  const Run* best = best_run(study, "best_score");
  if (best != nullptr && !trails.empty()) own.push_back(replay_section(study, *best, trails));
  return study_page("Ants on " + (trails.size() == 1 ? trails[0].name : counted(trails.size(), "trail")), study,
                    std::move(own));
}

}  // namespace evopulse::report
