// Classifiers as a workload of the run loop. The recipes do the work.
#include <fmt/format.h>

#include <algorithm>

#include <evopulse/error.hpp>
#include <evopulse/report.hpp>

#include "host/np/paper/recipe.hpp"
#include "host/np/train/problem.hpp"
#include "host/np/train/recipe.hpp"
#include "host/np/train/settings.hpp"
#include "host/np/train/training.hpp"
#include "host/report/study_sections.hpp"
#include "host/run/stored.hpp"

namespace evopulse::np {
namespace {

constexpr std::array kRecipes{&kPaperRecipe, &kBoostedRecipe};

const Recipe& recipe_of(const Settings& settings) {
  const auto* found = std::ranges::find(kRecipes, settings.recipe.value(), &Recipe::name);
  if (found == kRecipes.end()) throw InputError(fmt::format("there is no recipe named '{}'", *settings.recipe));
  return **found;
}

Settings completed(Settings settings, const Problem& problem) {
  checked_values(settings);
  if (settings.stop_at && (*settings.stop_at < 0 || *settings.stop_at > 1)) {
    throw InputError(fmt::format("stop_at must be a training accuracy from 0 to 1, not {}", *settings.stop_at));
  }
  settings.recipe = recipe_name(settings, problem);
  if (settings.noise_penalty && settings.recipe != kPaperRecipe.name) {
    throw InputError("noise_penalty is for the paper's recipe only");
  }
  recipe_of(settings).complete(settings, problem);
  return settings;
}

class Training final : public Workload {
 public:
  Training(const Problem& problem, const std::vector<Settings>& points) : problem_(problem) {
    require_sound(problem);
    for (const Settings& point : points) points_.push_back(completed(point, problem));
  }

  Study blank_study() const override {
    const bool is_tested = problem_.test || !problem_.training;
    return {.workload = "np",
            .fingerprint = problem_fingerprint(problem_),
            .best_file = "model.json",
            .measure = is_tested ? "test_accuracy" : "train_accuracy"};
  }

  std::string inputs() const override { return problem_inputs(problem_); }

  std::vector<Plan> plans(const Backend& backend) const override {
    std::vector<Plan> plans;
    for (const Settings& point : points_) {
      Plan& plan = plans.emplace_back(recipe_of(point).plan(point, problem_, backend));
      plan = with_settings(std::move(plan), point, "train_accuracy");
      plan.shape = *point.recipe + " " + plan.shape;
    }
    return plans;
  }

  std::unique_ptr<Batch> start(std::vector<Island> islands, int steps_done, const Backend& backend) const override {
    const Recipe& recipe = recipe_of(points_[islands.front().point]);
    return recipe.start(problem_, points_, std::move(islands), steps_done, backend);
  }

  // Only the paper's recipe has islands.
  Generation merge(std::size_t /*point*/, std::span<const Generation> islands) const override {
    return leading_island(islands);
  }

  std::string report(const Study& study, const Backend& /*backend*/) const override {
    if (problem_.training) return report::np_page(study, problem_.training.get());
    const Run* shown = report::best_run(study, "train_accuracy");
    return report::np_page(study, manufactured_problem(shown != nullptr ? shown->seed : 1).training.get());
  }

 private:
  const Problem& problem_;
  std::vector<Settings> points_;
};

}  // namespace

std::string recipe_name(const Settings& settings, const Problem& problem) {
  return settings.recipe.value_or(std::string(problem.training ? kBoostedRecipe.name : kPaperRecipe.name));
}

std::unique_ptr<Workload> training_workload(const Problem& problem, const std::vector<Settings>& points) {
  return std::make_unique<Training>(problem, points);
}

Study train(const Problem& problem, const std::vector<Settings>& points, const Control& control) {
  return run_study(Training(problem, points), control);
}

Study run_stored(const std::string& inputs, const std::vector<NamedValues>& points, const Control& control) {
  return train(stored_problem(inputs), settings_from<Settings>(points), control);
}

}  // namespace evopulse::np
