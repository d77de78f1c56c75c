// The paper's experiment, beside its claims.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include <evopulse/error.hpp>
#include <evopulse/np/train.hpp>

#include "host/np/paper/curves.hpp"
#include "host/np/train/training.hpp"
#include "host/run/runner.hpp"

namespace evopulse::np {
namespace {

constexpr double kUnmeasured = std::numeric_limits<double>::quiet_NaN();

struct Arm {
  Experiment experiment;
  std::vector<double> curve;
  std::vector<double> clock;  // seconds from the end of generation 0, which the arms share, to the end of each
};

// An arm's study under way, and the time that each generation has taken.
class Contestant {
 public:
  Contestant(const Settings& settings, const Control& given)
      : name_(settings.operators),
        workload_(training_workload(problem_, {settings})),
        control_(timed(given)),
        runner_(*workload_, control_) {}

  bool finished() const { return runner_.finished(); }

  // If it is stopped, so is its rival.
  void take_turn(Contestant& rival) {
    lap_ = {};
    try {
      if (!finished()) runner_.take_turn();
    } catch (const Stopped&) {
      rival.runner_.suspend();
      throw;
    }
  }

  Arm close(const std::string& title) {
    Arm arm{{name_, title, runner_.close()}, {}, {}};
    const Study& study = arm.experiment.study;
    for (const Estimate& point : summarise(study).front().curve("test_accuracy")) arm.curve.push_back(point.mean);
    arm.clock.assign(arm.curve.size(), kUnmeasured);
    for (const Run& run : study.runs) rows_timed_ -= std::ssize(run.history.rows);
    if (rows_timed_ == 0) {  // not if it was resumed
      spent_.front() = 0;
      std::partial_sum(spent_.begin(), spent_.end(), arm.clock.begin());
    }
    return arm;
  }

 private:
  Control timed(const Control& given) {
    Control control = given;
    if (!control.out.empty()) control.out /= name_;
    // All runs of a batch end a generation together, so the first to say so accounts for its time.
    control.on_generation = [this, &given](const Run& run) {
      spent_.resize(std::max(spent_.size(), run.history.rows.size()));
      spent_[run.history.rows.size() - 1] += std::exchange(lap_, {}).seconds();
      ++rows_timed_;
      return !given.on_generation || given.on_generation(run);
    };
    return control;
  }

  std::string name_;
  Problem problem_;
  std::unique_ptr<Workload> workload_;
  Control control_;
  StudyRunner runner_;
  Stopwatch lap_;
  std::vector<double> spent_;
  std::int64_t rows_timed_ = 0;
};

Settings with_operators(Settings settings, const std::string& operators) {
  settings.operators = operators;
  return settings;
}

double seconds_to(const Arm& arm, double level) {
  const std::optional<double> generation = crossing(arm.curve, level);
  return generation ? std::lerp(arm.clock[static_cast<std::size_t>(std::floor(*generation))],
                                arm.clock[static_cast<std::size_t>(std::ceil(*generation))],
                                *generation - std::floor(*generation))
                    : kUnmeasured;
}

Claim lead_claim(const Arm& irnp, const Arm& random) {
  std::size_t ahead = 0;
  for (std::size_t generation = 1; generation < irnp.curve.size(); ++generation) {
    ahead += irnp.curve[generation] >= random.curve[generation] ? 1 : 0;
  }
  const std::size_t generations = irnp.curve.size() - 1;
  return {"IRNP leads at every generation",
          fmt::format("IRNP is level or ahead at {} of the {} generations after the first", ahead, generations),
          ahead == generations};
}

Claim ratio_claim(const Arm& irnp, const Arm& random, double ratio) {
  constexpr double kAboutAThird = 0.35;
  std::string measured = fmt::format("{:.0f}%", 100 * ratio);
  const auto when = [](const Arm& arm, double level) {
    const auto generation = crossing(arm.curve, level);
    return generation ? fmt::format("{:.1f}", *generation) : "never";
  };
  for (const double level : kAccuracyLevels) {
    measured += fmt::format("; {:.0f}% at {} against {}", 100 * level, when(irnp, level), when(random, level));
  }
  return {"IRNP reaches each accuracy in about 30% of the generations", measured, ratio <= kAboutAThird};
}

Claim cost_claim(const IrnpReproduction& found) {
  constexpr double kNearThePaper = 0.15;
  const std::string published = "IRNP costs about 6% more for each generation";
  if (std::isnan(found.overhead)) return {published, "not timed, since the runs were resumed", std::nullopt};
  const auto when = [](double seconds) { return std::isnan(seconds) ? "never" : fmt::format("{:.3f} s", seconds); };
  return {published,
          fmt::format("{:+.1f}% (we accept up to {:.0f}%); 99% accuracy at {} against {}", 100 * found.overhead,
                      100 * kNearThePaper, when(found.irnp_seconds_to_99), when(found.random_seconds_to_99)),
          found.overhead <= kNearThePaper};
}

Claim final_claim(const Arm& irnp, const Arm& random) {
  constexpr double kRoundsToAll = 0.995;
  return {"Both reach 100% before generation 50",
          fmt::format("IRNP ends at {:.2f}% and random operators at {:.2f}% (we accept what rounds to 100)",
                      100 * irnp.curve.back(), 100 * random.curve.back()),
          std::min(irnp.curve.back(), random.curve.back()) >= kRoundsToAll};
}

}  // namespace

std::optional<double> crossing(std::span<const double> curve, double level) {
  const auto reached = std::ranges::find_if(curve, [&](double value) { return value >= level; });
  if (reached == curve.end()) return std::nullopt;
  if (reached == curve.begin()) return 0;
  return static_cast<double>(reached - curve.begin()) - (*reached - level) / (*reached - reached[-1]);
}

double generation_ratio(std::span<const double> guided, std::span<const double> uniform) {
  const auto last = static_cast<double>(uniform.size() - 1);
  double sum = 0;
  for (const double level : kAccuracyLevels) {
    const double slow = crossing(uniform, level).value_or(last);
    sum += slow > 0 ? crossing(guided, level).value_or(last) / slow : 1;  // generation 0 is shared: a tie
  }
  return sum / kAccuracyLevels.size();
}

IrnpReproduction reproduce_irnp(const Settings& settings, const Control& control) {
  if (settings.generations == 0) throw InputError("the experiment needs at least one generation");
  Contestant guided(with_operators(settings, "irnp"), control);
  Contestant uniform(with_operators(settings, "random"), control);
  // A generation each in turn, so that other work on the machine slows both alike.
  while (!guided.finished() || !uniform.finished()) {
    guided.take_turn(uniform);
    uniform.take_turn(guided);
  }
  Arm irnp = guided.close("Operators guided by internal reinforcement");
  Arm random = uniform.close("The same operators, choosing uniformly");
  IrnpReproduction found{.irnp = irnp.curve,
                         .random = random.curve,
                         .generation_ratio = generation_ratio(irnp.curve, random.curve),
                         .overhead = irnp.clock.back() / random.clock.back() - 1,
                         .irnp_seconds_to_99 = seconds_to(irnp, kAccuracyLevels.back()),
                         .random_seconds_to_99 = seconds_to(random, kAccuracyLevels.back())};
  found.reproduction.title = "Teller and Veloso (1996): Neural Programming and an Internal Reinforcement Policy";
  found.reproduction.claims = {lead_claim(irnp, random), ratio_claim(irnp, random, found.generation_ratio),
                               cost_claim(found), final_claim(irnp, random)};
  found.reproduction.experiments.push_back(std::move(irnp.experiment));
  found.reproduction.experiments.push_back(std::move(random.experiment));
  return found;
}

}  // namespace evopulse::np
