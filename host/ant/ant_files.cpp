// One ant as JSON, and a population as .npy.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <evopulse/ant/ant.hpp>
#include <evopulse/error.hpp>

#include "host/ant/checks.hpp"
#include "host/io/files.hpp"
#include "host/io/json.hpp"
#include "host/io/npy.hpp"
#include "host/io/signals/byte_source.hpp"
#include "kernels/ant/breeding.hpp"

namespace evopulse::ant {
namespace {

constexpr Format kAntFormat{"evopulse-ant", 1};
constexpr std::size_t kMostAntBytes = 16U << 20U;
constexpr std::size_t kChunkWeights = 1U << 14U;

template <class Decimal>
std::vector<Decimal> decimals_of(std::span<const std::int16_t> weights) {
  std::vector<Decimal> decimals(weights.size());
  std::ranges::transform(weights, decimals.begin(), [](Decimal weight) { return weight / kOne; });
  return decimals;
}

Ant ant_from(const Json& document) {
  const auto matrix = document.at("weights").get<std::vector<std::vector<double>>>();
  std::vector<double> weights;
  for (std::size_t source = 0; source < matrix.size(); ++source) {
    if (matrix[source].size() != matrix[0].size()) {
      throw InputError(fmt::format("weights[{}] has {} numbers, and weights[0] has {}", source, matrix[source].size(),
                                   matrix[0].size()));
    }
    weights.insert(weights.end(), matrix[source].begin(), matrix[source].end());
  }
  const int hidden = hidden_of(matrix.size(), matrix.empty() ? 0 : matrix[0].size());
  if (document.contains("hidden") && document["hidden"] != hidden) {
    throw InputError(fmt::format("\"hidden\" is {}, but the weights are those of {} hidden units",
                                 json_text(document["hidden"]), hidden));
  }
  return make_ant(hidden, weights);
}

template <class Work>
void naming_source(const ByteSource& source, const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    source.fail(0, "{}", error.what());
  }
}

// Some whole ants.
template <class Decimal>
void append_rounded(std::span<const Decimal> decimals, Rows& rows, Population& population) {
  const std::size_t first = population.weights.size();
  rows.resize(decimals.size() / weight_count(population.hidden) * octet_count(population.hidden));
  if (!pack(decimals, population.hidden, rows.data())) {
    const auto bad = std::ranges::find_if_not(decimals, [](Decimal weight) { return is_weight(weight); });
    throw_bad_weight(first + (bad - decimals.begin()), population.hidden, fmt::to_string(*bad), false);
  }
  population.weights.resize(first + decimals.size());
  unpack(rows.data(), population.hidden, std::span(population.weights).subspan(first));
}

// In pieces, where the file's order allows, since decimals take more room.
template <class Decimal>
void read_weights(ByteSource& source, const NpyHeader& header, std::size_t count, Population& population) {
  const std::size_t piece = round_up<std::size_t>(kChunkWeights, weight_count(population.hidden));
  std::vector<Decimal> decimals;
  Rows rows;
  while (population.weights.size() < count) {
    decimals.clear();
    if (header.fortran_order) {
      decimals = read_npy_body<Decimal>(source, header);
    } else {
      read_npy_values(source, header, std::min(piece, count - population.weights.size()), decimals);
    }
    naming_source(source, [&] { append_rounded<Decimal>(decimals, rows, population); });
  }
}

Population read_npy_population(ByteSource& source) {
  const NpyHeader header = read_npy_header(source);
  const std::vector<std::size_t>& shape = header.shape;
  if (shape.size() != 2 && shape.size() != 3) {
    source.fail(0, "its shape is ({}), but a population is n x (H + 2) x (H + 3)", fmt::join(shape, ", "));
  }
  Population population;
  naming_source(source, [&] { population.hidden = hidden_of(shape[shape.size() - 2], shape.back()); });
  const std::size_t count = (shape.size() == 3 ? shape[0] : 1) * weight_count(population.hidden);
  population.weights.reserve(std::min(count, source.size_hint()));
  const bool is_single = header.kind == 'f' && header.item_size <= sizeof(float);
  (is_single ? read_weights<float> : read_weights<double>)(source, header, count, population);
  return population;
}

}  // namespace

std::string to_json(const Ant& ant) {
  require_shape(ant.weights.size(), 1, ant.hidden);
  std::vector<std::string> rows;
  for (std::size_t first = 0; first < ant.weights.size(); first += unit_count(ant.hidden)) {
    const auto row = std::span(ant.weights).subspan(first, unit_count(ant.hidden));
    rows.push_back(fmt::format("    [{}]", fmt::join(decimals_of<double>(row), ", ")));
  }
  // By hand, so that each source's weights stand on one line.
  return fmt::format(
      "{{\n  \"format\": \"{}\",\n  \"version\": {},\n  \"hidden\": {},\n  \"weights\": [\n{}\n  ]\n}}\n",
      kAntFormat.name, kAntFormat.version, ant.hidden, fmt::join(rows, ",\n"));
}

Ant parse_ant(std::string_view json, std::string_view source) {
  Ant ant;
  read_document(json, source, kAntFormat, [&](const Json& document) { ant = ant_from(document); });
  return ant;
}

Ant load_ant(const std::filesystem::path& path) { return parse_ant(read_file(path, kMostAntBytes), path.string()); }

Population load_population(const std::filesystem::path& path) {
  ByteSource source(path);
  if (source.peek(kNpyMagic.size()) == kNpyMagic || path.extension() == ".npy") return read_npy_population(source);
  Ant ant = parse_ant(source.take(kMostAntBytes), path.string());
  return {ant.hidden, std::move(ant.weights)};
}

void save_population(const std::filesystem::path& path, const Population& population) {
  const auto sources = static_cast<std::size_t>(source_count(population.hidden));
  const auto units = static_cast<std::size_t>(unit_count(population.hidden));
  require_shape(population.weights.size(), population.size(), population.hidden);
  AtomicFile file(path);
  file.write(
      encode_npy_header({.kind = 'f', .item_size = sizeof(float), .shape = {population.size(), sources, units}}));
  for (std::span rest(population.weights); !rest.empty(); rest = rest.subspan(std::min(kChunkWeights, rest.size()))) {
    const std::vector<float> decimals = decimals_of<float>(rest.first(std::min(kChunkWeights, rest.size())));
    file.write(std::as_bytes(std::span(decimals)));
  }
  file.commit();
}

}  // namespace evopulse::ant
