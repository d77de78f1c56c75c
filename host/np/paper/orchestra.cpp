#include "host/np/paper/orchestra.hpp"

#include "host/np/evolution/pools.hpp"
#include "host/np/train/champion.hpp"

namespace evopulse::np {
namespace {

// Each voter's response counts for its own class alone.
Model model_of(const Orchestra& orchestra, const Arena& arena, int pulses) {
  constexpr double kLogOddsOfUnanimity = 8;  // only sets the scale of scores, which are not calibrated
  const std::size_t classes = orchestra.weights.size();
  const std::size_t per_class = orchestra.voters.size() / classes;
  Model model{.recipe = "paper",
              .schema = schema_of(*arena.problem.training),
              .preparation = arena.preparation,
              .programs = orchestra.voters,
              .pulses = pulses};
  Readout& readout = model.readout;
  readout.shifts.resize(orchestra.voters.size());
  readout.weights.resize(orchestra.voters.size() * classes);
  readout.biases.resize(classes);
  readout.unit = kLogOddsOfUnanimity / (static_cast<double>(per_class) * kFullResponse * kTopVoteWeight);
  for (std::uint32_t voter = 0; voter < orchestra.voters.size(); ++voter) {
    const std::size_t own = voter / per_class;
    model.notes.push_back({.own_class = static_cast<std::int32_t>(own)});
    readout.taps.push_back({voter, kResponse});
    readout.weights[voter * classes + own] = orchestra.weights[own];
  }
  return model;
}

}  // namespace

std::size_t Orchestra::nodes() const {
  std::size_t count = 0;
  for (const Program& voter : voters) count += voter.nodes.size();
  return count;
}

void put_orchestra(ByteWriter& writer, const Orchestra& orchestra) {
  writer.put<std::uint64_t>(orchestra.voters.size());
  for (const Program& voter : orchestra.voters) put_program(writer, voter);
  writer.put_all(orchestra.weights);
  writer.put(orchestra.generation);
  writer.put(std::array{orchestra.error, orchestra.train_accuracy, orchestra.test_accuracy});
  writer.put_all(orchestra.train_verdicts);
  writer.put_all(orchestra.test_verdicts);
}

Orchestra get_orchestra(ByteReader& reader, const Arena& arena) {
  Orchestra orchestra;
  for (auto left = reader.get<std::uint64_t>(); left > 0; --left) {
    orchestra.voters.push_back(get_program(reader, arena.training.channels));
  }
  orchestra.weights = reader.get_all<VoteWeights>();
  orchestra.generation = reader.get<std::uint32_t>();
  orchestra.error = reader.get<double>();
  orchestra.train_accuracy = reader.get<double>();
  orchestra.test_accuracy = reader.get<double>();
  orchestra.train_verdicts = reader.get_all<std::vector<std::uint32_t>>();
  orchestra.test_verdicts = reader.get_all<std::vector<std::uint32_t>>();
  return orchestra;
}

Confusion confusion_of(const Arena& arena, const Dataset& data, std::span<const std::uint32_t> verdicts) {
  Confusion confusion(arena.problem.training->classes);
  confusion.add(data, verdicts);
  return confusion;
}

Champion champion_of(const Orchestra& orchestra, const Arena& arena, int pulses, const Backend& backend) {
  const Problem& problem = arena.problem;
  Model model = model_of(orchestra, arena, pulses);
  measure_credit(backend, model, arena.training, problem.training->labels);
  Confusions confusions{confusion_of(arena, *problem.training, orchestra.train_verdicts), std::nullopt};
  if (problem.test) confusions.test = confusion_of(arena, *problem.test, orchestra.test_verdicts);
  Champion champion = champion_of(model, confusions);
  champion.results.push_back({"best_generation", std::int64_t{orchestra.generation}});
  champion.merit = orchestra.merit();
  return champion;
}

}  // namespace evopulse::np
