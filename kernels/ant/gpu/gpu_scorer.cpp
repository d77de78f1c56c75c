#include "kernels/ant/gpu/gpu_scorer.hpp"

#include <algorithm>

namespace evopulse::ant {
namespace {

// Pieces of equal size, each within `bytes`.
std::size_t ants_in_piece(std::size_t ants, int hidden, std::size_t bytes) {
  const std::size_t most = std::max<std::size_t>(bytes / (octet_count(hidden) * sizeof(Octet)), 1);
  return divide_up(ants, divide_up(ants, most));
}

}  // namespace

GpuScorer::GpuScorer(std::span<const Trail> trails, std::shared_ptr<Device> device, Backend backend,
                     std::size_t piece_bytes)
    : device_(std::move(device)), backend_(std::move(backend)), piece_bytes_(piece_bytes), walker_(trails, *device_) {}

void GpuScorer::score(const AntSource& source, int hidden, std::span<std::int32_t> scores) {
  if (scores.empty()) return;
  const std::size_t octets = octet_count(hidden);
  const std::size_t piece = ants_in_piece(scores.size(), hidden, piece_bytes_);
  device_->wait();  // a source that threw may have left a copy in flight
  staging_.reserve(std::min(2 * piece, scores.size()) * octets);
  rows_.reserve(piece * octets);
  scores_.reserve(scores.size());

  // The host fills one half of the staging memory while the device takes in and walks the other.
  for (std::size_t first = 0; first < scores.size(); first += piece) {
    const std::size_t count = std::min(piece, scores.size() - first);
    Octet* half = staging_.data() + (first / piece % 2 * piece * octets);
    backend_.parallel_for(count, 1024, [&](std::size_t begin, std::size_t end) {
      source(first + begin, end - begin, half + (begin * octets));
    });
    device_->wait();
    rows_.write({half, count * octets});
    walker_.walk({.hidden = hidden, .ants = count, .rows = rows_.data(), .scores = scores_.data() + first});
  }
  scores_.read(scores);
}

std::optional<std::uint64_t> GpuScorer::score_in_place(const DeviceAnts& ants, std::int32_t* scores) {
  if (ants.count == 0) return std::nullopt;
  const std::size_t piece = ants_in_piece(ants.count, ants.hidden, 8 * piece_bytes_);
  Octet* rows = rows_.reserve(piece * octet_count(ants.hidden));
  device_->wait_for_default_stream();
  device_->fill(first_fault_.reserve(1), 0xff, sizeof(kNoFault));
  for (std::size_t first = 0; first < ants.count; first += piece) {
    const std::size_t count = std::min(piece, ants.count - first);
    device_->launch(PackLaunch{ants, first, count, rows, first_fault_.data()});
    walker_.walk({.hidden = ants.hidden, .ants = count, .rows = rows, .scores = scores + first});
  }
  std::uint64_t fault = kNoFault;
  first_fault_.read({&fault, 1});
  return fault == kNoFault ? std::nullopt : std::optional(fault);
}

}  // namespace evopulse::ant
