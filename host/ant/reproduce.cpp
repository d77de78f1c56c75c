// David Huland's three simulations (Cornell BioNB222, 2009), and what he said of them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <evopulse/ant/evolve.hpp>

namespace evopulse::ant {
namespace {

constexpr int kShortRun = 10;  // generations, in his second and third simulations

// The repeats of one point, which are Settings' defaults but for the swept ones.
Summary repeats_of(const Study& study, const NamedValues& settings) {
  const std::vector<Summary> all = summarise(study);
  return *std::ranges::find_if(all, [&](const Summary& one) {
    return std::ranges::all_of(settings,
                               [&](auto& wanted) { return value_of(one.settings, wanted.name) == wanted.value; });
  });
}

int best_of(const Run& run) { return static_cast<int>(*to_number(value_of(run.results, "best_score"))); }

const Run& best_run(std::span<const Run> runs) { return *std::ranges::max_element(runs, {}, best_of); }

double last_mean(const Summary& repeats, std::string_view column) { return repeats.curve(column).back().mean; }

std::vector<Claim> judge_cycles(const Study& study, double population) {
  const Summary repeats = repeats_of(study, {{"direct_links", true}});
  const auto early = std::ranges::count_if(repeats.runs, [](const Run& run) {
    const std::vector<double> best = run.history.column("best");
    return std::max({best[0], best[1], best[2]}) >= 81;
  });
  const std::vector<Estimate> best = repeats.curve("best");
  const int highest = best_of(best_run(repeats.runs));
  const double eating = repeats.curve("nonzero").front().mean / population;
  return {{"The best ant eats 81, mostly by the third cycle.",
           fmt::format(
               "{} of {} runs had such an ant by then; the best averaged {:.1f} at the third and {:.1f} at the tenth.",
               early, repeats.runs.size(), best[2].mean, best[9].mean),
           2 * early > std::ssize(repeats.runs)},
          {"No ant eats more than 83.", fmt::format("The best in 20 cycles ate {}.", highest), highest <= 83},
          {"Under 1% of ants eat anything.", fmt::format("{:.0f}% of random ants did.", 100 * eating), eating < 0.01}};
}

std::vector<Claim> judge_hidden(const Study& study) {
  const auto best = [&](std::int64_t hidden, bool links) {
    return best_of(best_run(repeats_of(study, {{"hidden", hidden}, {"direct_links", links}}).runs));
  };
  const auto both = [&](std::int64_t hidden) {
    return fmt::format("{} with direct links and {} without", best(hidden, true), best(hidden, false));
  };
  return {{"Scores above 80 come with 2 or 3 hidden units.",
           fmt::format("The best with 2 ate {}; with 3, {}.", both(2), both(3)),
           std::max(best(2, true), best(3, true)) > 80},
          {"With 1 hidden unit, one ant ate 76.", fmt::format("The best ate {}.", both(1)), best(1, true) >= 76},
          {"Above 10 hidden units, the program runs out of memory.",
           fmt::format("With 32 units it ran, and the best ate {}.", both(32)), false}};
}

std::vector<Claim> judge_mutation(const Study& study, const Axis& factors) {
  const auto at = [&](const Value& factor, std::string_view column) {
    return last_mean(repeats_of(study, {{factors.name, factor}, {"direct_links", true}}), column);
  };
  const auto best_factor = [&](std::string_view column) {
    return *to_number(std::ranges::max(factors.values, {}, [&](const Value& factor) { return at(factor, column); }));
  };
  const auto is_claimed = [](double factor) { return factor >= 0.2 && factor <= 0.4; };
  return {{"Mean and best fall sharply at mFactor 5.",
           fmt::format("From 0.2 to 5, the mean went from {:.1f} to {:.1f} and the best from {:.1f} to {:.1f}.",
                       at(0.2, "mean"), at(5.0, "mean"), at(0.2, "best"), at(5.0, "best")),
           at(5.0, "mean") < at(0.2, "mean") / 2 && at(5.0, "best") < 0.9 * at(0.2, "best")},
          {"The best mFactor is 0.2 to 0.4.",
           fmt::format("The mean was highest at {}, and the best ant at {}.", best_factor("mean"), best_factor("best")),
           is_claimed(best_factor("mean")) && is_claimed(best_factor("best"))}};
}

// The lengths of the runs of each action, once an ant has long seen no food. Idle steps are passed over.
std::map<Action, std::set<int>> searching_habits(const Ant& ant) {
  constexpr int kSettled = 100;
  std::vector<Step> steps = walk(ant, {.width = 1, .height = 1, .food = {0}, .steps = 4 * kSettled}).steps;
  std::erase_if(steps, [](const Step& step) { return step.action == Action::nothing; });
  std::map<Action, std::set<int>> habits;
  for (int first = 0, end = 1; end < std::ssize(steps); ++end) {
    if (steps[end].action == steps[first].action) continue;
    if (first >= kSettled) habits[steps[first].action].insert(end - first);
    first = end;
  }
  return habits;
}

Claim judge_one_unit(const Study& study, const Trail& trail) {
  const Ant ant = parse_ant(best_run(study.runs).best);
  const Walk walked = walk(ant, trail);
  const auto sights = std::ranges::count_if(walked.steps, &Step::food_ahead);
  const std::map<Action, std::set<int>> habits = searching_habits(ant);
  std::vector<std::string> phrases;
  bool searches_as_claimed = habits.size() == 2 && habits.contains(Action::forward);
  for (const auto& [action, lengths] : habits) {
    constexpr std::array<std::string_view, kOutputs> kNames{"right turns", "left turns", "moves"};
    phrases.push_back(fmt::format("{} ({} at a time)", kNames[static_cast<int>(action)], fmt::join(lengths, " or ")));
    const int fewest = action == Action::forward ? 1 : 3;
    searches_as_claimed &= *lengths.begin() >= fewest && *lengths.rbegin() <= fewest + 1;
  }
  return {
      "The best ant with 1 hidden unit goes forward at food, and otherwise alternates one or two moves with three "
      "or four turns (to the right, in his).",
      fmt::format(
          "It went forward at {} of {} sights of food, and otherwise {}.", walked.score, sights,
          habits.empty() ? "never changed its action" : fmt::format("alternated {}", fmt::join(phrases, " with "))),
      walked.score == sights && searches_as_claimed};
}

// Huland judged each setting by its last cycle.
Study with_last_generation(Study study) {
  for (Run& run : study.runs) {
    for (const std::string column : {"mean", "nonzero", "nonzero_mean"}) {
      run.results.push_back({"last_" + column, run.history.column(column).back()});
    }
  }
  return study;
}

}  // namespace

Reproduction reproduce(const Control& control, std::int64_t population, std::uint64_t seed) {
  const Trail trail = load_trail("john-muir");
  Reproduction reproduction{.title = "Huland (2009): ants on the John Muir trail"};
  const auto run = [&](const std::string& name, const std::string& title, Settings settings,
                       const std::vector<Axis>& axes) -> const Study& {
    settings.population = population;
    settings.seed = seed;
    Control own = control;
    if (!own.out.empty()) own.out /= name;
    reproduction.experiments.push_back({name, title, with_last_generation(evolve({trail}, grid(settings, axes), own))});
    return reproduction.experiments.back().study;
  };
  const auto note = [&](const std::vector<Claim>& claims) {
    reproduction.claims.insert(reproduction.claims.end(), claims.begin(), claims.end());
  };

  const Axis links{"direct_links", {true, false}};
  const Axis factors{"mutation_factor", {0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0, 2.0, 3.0, 5.0}};
  Axis sizes{"hidden", {}};
  for (const std::int64_t hidden : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 32}) sizes.values.emplace_back(hidden);
  note(judge_cycles(run("cycles", "20 cycles", {}, {links}), static_cast<double>(population)));
  note(judge_hidden(run("hidden", "1 to 32 hidden units, 10 cycles", {.generations = kShortRun}, {links, sizes})));
  note(judge_mutation(run("mutation", "mFactor 0.1 to 5, 10 cycles", {.generations = kShortRun}, {links, factors}),
                      factors));
  note({judge_one_unit(run("one-unit", "The best ant with 1 hidden unit, 20 cycles", {.hidden = 1}, {}), trail)});
  return reproduction;
}

}  // namespace evopulse::ant
