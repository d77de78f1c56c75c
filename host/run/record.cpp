#include "host/run/record.hpp"

namespace evopulse {
namespace {

void put_value(ByteWriter& writer, const Value& value) {
  writer.put(static_cast<std::uint8_t>(value.index()));
  if (const auto* flag = std::get_if<bool>(&value)) writer.put<std::uint8_t>(*flag ? 1 : 0);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) writer.put(*whole);
  if (const auto* real = std::get_if<double>(&value)) writer.put(*real);
  if (const auto* text = std::get_if<std::string>(&value)) writer.put_all(*text);
}

Value get_value(ByteReader& reader) {
  switch (reader.get<std::uint8_t>()) {
    case 1:
      return reader.get<std::uint8_t>() != 0;
    case 2:
      return reader.get<std::int64_t>();
    case 3:
      return reader.get<double>();
    case 4:
      return reader.get_all<std::string>();
    default:
      return {};
  }
}

}  // namespace

void put_rows(ByteWriter& writer, std::span<const Generation> rows) {
  writer.put<std::uint64_t>(rows.size());
  for (const Generation& row : rows) {
    writer.put_all(row.values);
    writer.put_all(row.histogram);
  }
}

std::vector<Generation> get_rows(ByteReader& reader) {
  std::vector<Generation> rows;
  for (auto left = reader.get<std::uint64_t>(); left > 0; --left) {
    rows.push_back({reader.get_all<std::vector<double>>(), reader.get_all<std::vector<ScoreCount>>()});
  }
  return rows;
}

void put_champion(ByteWriter& writer, const Champion& champion) {
  writer.put_all(champion.merit);
  writer.put<std::uint64_t>(champion.results.size());
  for (const auto& [name, value] : champion.results) {
    writer.put_all(name);
    put_value(writer, value);
  }
  writer.put_all(champion.details);
  writer.put_all(champion.best);
}

Champion get_champion(ByteReader& reader) {
  Champion champion;
  champion.merit = reader.get_all<std::vector<double>>();
  for (auto left = reader.get<std::uint64_t>(); left > 0; --left) {
    champion.results.push_back({reader.get_all<std::string>(), get_value(reader)});
  }
  champion.details = reader.get_all<std::string>();
  champion.best = reader.get_all<std::string>();
  return champion;
}

std::uint64_t history_digest(const History& history) {
  ByteWriter writer;
  put_rows(writer, history.rows);
  return digest(writer.take());
}

}  // namespace evopulse
