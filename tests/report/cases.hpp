// Studies, ants and models that are made up, so that they can be larger than a test has time to evolve.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <evopulse/report.hpp>

#include "host/io/json.hpp"

namespace evopulse::test {

inline constexpr const char* kHostileText = "</script><!-- */ \" \\N &lt; =1+1 \\";

struct StudySize {
  std::size_t points = 1;  // over two swept options
  std::size_t repeats = 1;
  int generations = 20;
  std::int64_t highest_score = 89;
};

// Ten million ants a generation, with scores spread over the whole range.
Study made_up_study(const StudySize& size, const ant::Ant& best);

ant::Ant random_ant(int hidden, std::uint64_t seed);

// It always moves forward.
ant::Ant straight_ant(int hidden);

np::Program random_program(int nodes, std::uint64_t seed, bool with_arcs = true);

// One program and one tap for each class in turn.
np::Model made_up_model(const Dataset& training, std::size_t programs, int nodes, bool with_arcs);

Study study_of(const np::Model& model, const Dataset& training);

Dataset random_signals(std::size_t classes, std::size_t length, std::size_t channels = 1);

// The block of this kind that a page holds first.
Json block_of(const std::string& page, const std::string& kind);

}  // namespace evopulse::test
