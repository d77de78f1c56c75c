#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/ant/trail.hpp>

namespace evopulse::ant {

// Weights and states are whole numbers of 1024ths, from -kOne to kOne.
inline constexpr int kOne = 1024;
inline constexpr int kThreshold = 717;  // a unit fires from here up
inline constexpr int kMostHidden = 64;

// Sources are food, no food, then the hidden units. Units are the hidden units, then right, left and forward.
inline constexpr int kFood = 0;
inline constexpr int kNoFood = 1;
inline constexpr int kSenses = 2;
inline constexpr int kOutputs = 3;

constexpr int source_count(int hidden) { return kSenses + hidden; }
constexpr int unit_count(int hidden) { return hidden + kOutputs; }
constexpr int weight_count(int hidden) { return source_count(hidden) * unit_count(hidden); }

struct Ant {
  int hidden = 0;
  std::vector<std::int16_t> weights;  // [source][unit]

  int weight(int source, int unit) const { return weights[(source * unit_count(hidden)) + unit]; }

  bool operator==(const Ant&) const = default;
};

// Ants of one size.
struct Population {
  int hidden = 0;
  std::vector<std::int16_t> weights;  // [ant][source][unit]

  std::size_t size() const { return weights.size() / weight_count(hidden); }
  Ant operator[](std::size_t ant) const;
};

// The H of an array whose last two axes are (H + 2) × (H + 3). These functions throw InputError.
int hidden_of(std::size_t sources, std::size_t units);

// From decimals, each rounded to the nearest 1024th.
Ant make_ant(int hidden, std::span<const double> weights);

// The "evopulse-ant" format. `source` names the text in errors.
std::string to_json(const Ant& ant);
Ant parse_ant(std::string_view json, std::string_view source = "ant");
Ant load_ant(const std::filesystem::path& path);

// A .npy array of decimals, n × (H + 2) × (H + 3), or one ant as such a matrix or as JSON.
Population load_population(const std::filesystem::path& path);
void save_population(const std::filesystem::path& path, const Population& population);

enum class Heading : std::uint8_t { east, south, west, north };

// The first three are the outputs, in order of priority.
enum class Action : std::uint8_t { right, left, forward, nothing };

struct Pose {
  int x = 0;
  int y = 0;
  Heading heading = Heading::east;

  bool operator==(const Pose&) const = default;
};

struct Step {
  bool food_ahead = false;          // what the ant sensed
  std::uint64_t hidden_firing = 0;  // bit h: hidden unit h fires after its update
  std::uint8_t outputs_firing = 0;  // bit 0: right, 1: left, 2: forward
  Action action = Action::nothing;
  Pose pose{};  // after the action
  int score = 0;

  bool ate() const { return food_ahead && action == Action::forward; }
};

struct Walk {
  Pose start;
  std::vector<Step> steps;
  int score = 0;
};

// One ant on one trail, step by step, by the reference rules.
Walk walk(const Ant& ant, const Trail& trail);

}  // namespace evopulse::ant
