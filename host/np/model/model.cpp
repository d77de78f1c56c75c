// Whether a model's parts fit together, and which of them matter.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <evopulse/error.hpp>
#include <evopulse/np/model.hpp>

namespace evopulse::np {
namespace {

// Taps add less than 2^62 in all, so no score can overflow.
constexpr std::int64_t kMaxBias = std::int64_t{1} << 62U;
constexpr double kMaxUnit = 1e280;

void require_of_model(bool holds, std::string_view cause) {
  if (!holds) throw InputError(std::string(cause));
}

// Says which of the model's many programs or channels is at fault.
template <class Part>
void validate_each(std::string_view name, const std::vector<Part>& parts, std::size_t channels) {
  for (std::size_t index = 0; index < parts.size(); ++index) {
    try {
      validate(parts[index], channels);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}: {}", name, index, error.what()));
    }
  }
}

void validate_inputs(const Model& model) {
  const Schema& schema = model.schema;
  require_of_model(schema.classes.size() >= 2 && schema.classes.size() <= kMaxClasses,
                   fmt::format("a model has 2 to {} classes", kMaxClasses));
  require_of_model(schema.length <= kMaxLength, fmt::format("programs read at most {} samples", kMaxLength));
  require_of_model(
      schema.channels > 0 && schema.channels <= kMaxChannels && schema.channels == model.preparation.size(),
      "the preparation needs one scaling for each channel of the signals");
  for (const Scaling& scaling : model.preparation) {
    require_of_model(std::isfinite(scaling.centre) && std::isfinite(scaling.gain) && scaling.gain > 0,
                     "a scaling needs a finite centre and a finite gain above 0");
  }
  require_of_model(model.channels.size() <= kMaxChannels, fmt::format("a model has at most {} channels", kMaxChannels));
  validate_each("channel", model.channels, schema.channels);
}

void validate_notes(const Model& model) {
  require_of_model(model.notes.empty() || model.notes.size() == model.programs.size(),
                   "notes are for every program or none");
  for (std::size_t program = 0; program < model.notes.size(); ++program) {
    const ProgramNotes& notes = model.notes[program];
    require_of_model(notes.own_class >= kAllClasses && notes.own_class < std::ssize(model.classes()),
                     "a program's own class is not one of the model's");
    require_of_model(notes.credit.empty() || notes.credit.size() == model.programs[program].nodes.size(),
                     "a program has credit for every node or none");
    require_of_model(std::ranges::all_of(notes.credit, [](float credit) { return credit >= 0 && credit <= 1; }),
                     "credit lies between 0 and 1");
  }
}

void validate_readout(const Model& model) {
  const Readout& readout = model.readout;
  const std::size_t classes = model.classes().size();
  require_of_model(readout.taps.size() <= kMaxReadoutTaps,
                   fmt::format("a read-out has at most {} taps", kMaxReadoutTaps));
  require_of_model(
      readout.biases.size() == classes && readout.shifts.size() == readout.taps.size() &&
          readout.weights.size() == readout.taps.size() * classes,
      "the read-out needs a bias for each class, a shift for each tap, and a weight for each tap and class");
  require_of_model(readout.unit > 0 && readout.unit <= kMaxUnit, "the read-out's unit is out of range");
  for (const std::int64_t bias : readout.biases)
    require_of_model(bias >= -kMaxBias && bias <= kMaxBias, "a bias is out of range");
  for (const int shift : readout.shifts) require_of_model(shift <= kMaxTapShift, "a tap's shift is out of range");
  for (const Tap& tap : readout.taps) {
    require_of_model(tap.program < model.programs.size() && tap.node >= kResponse &&
                         tap.node < std::ssize(model.programs[tap.program].nodes),
                     "a tap names a program or node that does not exist");
  }
}

template <class Item>
std::vector<Item> live_items(const std::vector<Item>& items, const std::bitset<kMaxNodes>& live) {
  std::vector<Item> kept;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (live[index]) kept.push_back(items[index]);
  }
  return kept;
}

}  // namespace

void validate(const Model& model) {
  validate_inputs(model);
  require_of_model(model.pulses >= 1 && model.pulses <= kMaxPulses,
                   fmt::format("a model has 1 to {} pulses", kMaxPulses));
  validate_each("program", model.programs, model.channels.empty() ? model.schema.channels : model.channels.size());
  validate_notes(model);
  validate_readout(model);
}

std::vector<std::bitset<kMaxNodes>> live_nodes(const Model& model) {
  std::vector<std::bitset<kMaxNodes>> live(model.programs.size());
  for (const Tap& tap : model.readout.taps) {
    if (tap.node == kResponse) {
      live.at(tap.program) |= live_nodes(model.programs.at(tap.program));
    } else {
      live.at(tap.program).set(tap.node);
    }
  }
  for (std::size_t program = 0; program < live.size(); ++program)
    live[program] = live_nodes(model.programs[program], live[program]);
  return live;
}

std::size_t count_live_nodes(const Model& model) {
  std::size_t count = 0;
  for (const auto& live : live_nodes(model)) count += live.count();
  return count;
}

Model pruned(Model model) {
  validate(model);
  const auto live = live_nodes(model);
  std::vector<bool> tapped(live.size());
  for (const Tap& tap : model.readout.taps) tapped[tap.program] = true;

  std::vector<std::uint32_t> new_index(live.size());
  std::uint32_t kept = 0;
  for (std::size_t program = 0; program < live.size(); ++program) {
    if (!tapped[program]) continue;
    model.programs[kept] = pruned(model.programs[program], live[program]);
    if (!model.notes.empty()) {
      model.notes[kept] = {model.notes[program].own_class, live_items(model.notes[program].credit, live[program])};
    }
    new_index[program] = kept++;
  }
  model.programs.resize(kept);
  if (!model.notes.empty()) model.notes.resize(kept);

  for (Tap& tap : model.readout.taps) {
    if (tap.node != kResponse)
      tap.node = static_cast<std::int32_t>((live[tap.program] << (kMaxNodes - tap.node)).count());
    tap.program = new_index[tap.program];
  }
  if (!model.channels.empty()) model.channels = keep_used_channels(model.programs, model.channels);
  return model;
}

}  // namespace evopulse::np
