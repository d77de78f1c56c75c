#include <algorithm>
#include <string>

#include "tests/ant/samples.hpp"
#include "tests/support/test.hpp"

namespace evopulse::ant {
namespace {

struct Circuit : Ant {
  explicit Circuit(int size) : Ant{size, std::vector<std::int16_t>(weight_count(size))} {}

  Circuit& link(int source, int unit, int strength) {
    weights[(source * unit_count(hidden)) + unit] = strength;
    return *this;
  }
  Circuit& link(int source, Action output, int strength) {
    return link(source, hidden + static_cast<int>(output), strength);
  }
};

// A network that idles for one step and then acts as an automaton such as "R1/F0 R2/F0 ...". Each entry of the table is
// a pair of units, which can rise from -1 to the threshold only when both its sense and the last entry agree.
Ant automaton(std::string_view table) {
  const int starter = static_cast<int>(table.size() + 1) / 3;
  Circuit circuit(2 * (starter + 1));
  for (int unit = 0; unit < circuit.hidden; ++unit) {
    const int entry = unit / 2;
    const int sense = entry % 2 == 1 ? kFood : kNoFood;
    circuit.link(sense, unit, entry == starter ? kOne : kThreshold - 1);
    circuit.link(kFood + kNoFood - sense, unit, entry == starter ? kOne : -kOne);
    for (int last = 0; last <= starter; ++last) {
      const bool follows = entry != starter && entry / 2 == (last == starter ? 0 : table[(3 * last) + 1] - '0');
      const int lift = last == entry ? -kThreshold : kOne;  // an entry that follows itself is up already
      circuit.link(kSenses + (2 * last), unit, follows ? lift : -kOne);
      circuit.link(kSenses + (2 * last) + 1, unit, follows ? 1 : -kOne);
    }
    if (entry == starter) continue;
    circuit.link(kSenses + unit, static_cast<Action>(std::string_view("RLF").find(table[3 * entry])), kOne);
  }
  return circuit;
}

std::string actions_of(const Ant& ant, const std::string& picture, int steps) {
  std::string actions;
  for (const Step& step : walk(ant, with_steps({parse_trail(picture, "picture")}, steps)[0]).steps) {
    actions += "RLF-"[static_cast<int>(step.action)];
  }
  return actions;
}

TEST_CASE("The published automata score as published, on every backend") {
  struct Published {
    std::string_view table;
    int in_200_steps;
    int last_food_on_muir;
    int last_food_on_santa_fe;  // 0: never
  };
  const std::vector<Published> all{{"R1/F0 R2/F0 R3/F0 R4/F0 F0/F0", 81, 315, 405},
                                   {"R3/F0 F0/F1 L4/F0 L2/F2 R1/F1", 83, 273, 363},
                                   {"F3/F3 R2/F5 R4/F0 R1/F3 R0/F5 F0/F2", 85, 231, 0},
                                   {"R2/F4 F0/F3 R4/F6 F1/F4 R5/F1 L1/F6 F3/F1", 89, 189, 0}};
  for (const BackendOptions& options : test::all_backends()) {
    const Backend backend(options);
    const auto score = [&](std::string_view table, const std::string& trail, int steps) {
      return Evaluator(with_steps({load_trail(trail)}, steps + 1), backend).score(automaton(table));
    };
    for (const auto& [table, in_200_steps, muir, santa_fe] : all) {
      CHECK(score(table, "john-muir", 200) == in_200_steps);
      CHECK(score(table, "john-muir", muir) == 89);
      CHECK(score(table, "john-muir", muir - 1) == 88);
      CHECK((score(table, "santa-fe", santa_fe == 0 ? 3000 : santa_fe) == 89) == (santa_fe != 0));
      CHECK(score(table, "santa-fe", std::max(santa_fe - 1, 0)) < 89);
    }
    CHECK(score("L2/F4 F0/F3 L4/F6 F1/F4 L5/F1 R1/F6 F3/F1", "john-muir", 200) == 24);
  }
}

TEST_CASE("A hidden unit's state carries over") {
  // From 1, steps of -0.14 leave the unit firing twice more.
  const Ant ant = Circuit(1).link(kFood, 0, kOne).link(kNoFood, 0, -143).link(kSenses, Action::forward, kOne);
  CHECK(actions_of(ant, "S#......", 5) == "FFF--");
}

TEST_CASE("Right beats left, which beats forward") {
  Circuit ant(0);
  CHECK(actions_of(ant.link(kNoFood, Action::forward, kOne), "S.", 2) == "FF");
  CHECK(actions_of(ant.link(kNoFood, Action::left, kThreshold), "S.", 2) == "LL");
  CHECK(actions_of(ant.link(kNoFood, Action::right, kThreshold), "S.", 2) == "RR");
}

TEST_CASE("Outputs build up until one fires, and then all return to 0") {
  const Ant ant = Circuit(0).link(kNoFood, Action::forward, 239).link(kNoFood, Action::right, 238);
  CHECK(actions_of(ant, "S.", 7) == "--F--F-");
}

TEST_CASE("Hidden units update at once, and outputs hear them in the same step") {
  const Ant ant = Circuit(2).link(kNoFood, 0, kOne).link(kSenses, 1, kOne).link(kSenses + 1, Action::left, kOne);
  CHECK(actions_of(ant, "S.", 3) == "-LL");
}

TEST_CASE("The grid wraps, food is eaten once, and the last step counts") {
  const Ant ant = Circuit(0).link(kFood, Action::forward, kOne).link(kNoFood, Action::forward, kOne);
  const Trail trail = parse_trail("#.S#", "ring");
  const Walk walked = walk(ant, with_steps({trail}, 2)[0]);
  CHECK(walked.score == 2);
  CHECK(walked.start == Pose{2, 0, Heading::east});
  CHECK(walked.steps.back().pose == Pose{0, 0, Heading::east});
  CHECK(walked.steps.back().ate());
  CHECK(walk(ant, trail).score == 2);
  CHECK(Evaluator({trail, trail, load_trail()}).score(ant) == 2 + 2 + 10);
}

TEST_CASE("A right turn takes east to south") {
  const Ant ant = Circuit(0).link(kFood, Action::forward, kOne).link(kNoFood, Action::right, kOne);
  const Walk walked = walk(ant, parse_trail("S..\n#..\n...", "corner"));
  CHECK(walked.steps[0].outputs_firing == 1);
  CHECK(walked.steps[1].pose == Pose{0, 1, Heading::south});
}

}  // namespace
}  // namespace evopulse::ant
