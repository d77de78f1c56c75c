#include "host/run/team.hpp"

#include <algorithm>

#include "host/io/bytes.hpp"

namespace evopulse {

std::vector<Bytes> Team::share(Bytes message) const {
  std::vector<Bytes> outgoing(size() - 1, message);
  outgoing.push_back(std::move(message));
  return exchange(std::move(outgoing));
}

Bytes Team::broadcast(Bytes message) const { return std::move(share(leads() ? std::move(message) : Bytes()).front()); }

Bytes Team::send(Bytes message, int from, int to) const {
  if (from == to) return rank() == to ? std::move(message) : Bytes();
  std::vector<Bytes> outgoing(size());
  if (rank() == from) outgoing[to] = std::move(message);
  return std::move(exchange(std::move(outgoing))[from]);
}

std::vector<double> Team::greatest(std::vector<double> values) const {
  ByteWriter mine;
  mine.put_all(values);
  for (const Bytes& message : share(mine.take())) {
    const auto theirs = ByteReader(message).get_all<std::vector<double>>();
    std::ranges::transform(values, theirs, values.begin(), [](double a, double b) { return std::max(a, b); });
  }
  return values;
}

}  // namespace evopulse
