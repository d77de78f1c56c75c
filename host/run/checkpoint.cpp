#include "host/run/checkpoint.hpp"

#include <fmt/format.h>

#include <array>
#include <span>
#include <string>

namespace evopulse {
namespace {

constexpr std::string_view kCheckpointName = "evopulse-checkpoint ";
constexpr int kCheckpointVersion = 1;
constexpr std::uint64_t kEndMark = -1;  // in place of a size; the digest's place then holds the number of blocks

using BlockHeader = std::array<std::uint64_t, 2>;

void write_header(AtomicFile& file, const BlockHeader& header) { file.write(std::as_bytes(std::span(header))); }

}  // namespace

CheckpointWriter::CheckpointWriter(const std::filesystem::path& path) : file_(path) {
  file_.write(fmt::format("{}{}\n", kCheckpointName, kCheckpointVersion));
}

void CheckpointWriter::add(const std::function<void(ByteWriter&)>& write) {
  write_header(file_, {});
  std::uint64_t size = 0;
  RunningDigest sum(blocks_++);
  ByteWriter writer([&](std::span<const std::byte> bytes) {
    size += bytes.size();
    sum.add(bytes);
    file_.write(bytes);
  });
  write(writer);
  const BlockHeader header{size, sum.value()};
  file_.amend(sizeof(header) + size, std::as_bytes(std::span(header)));
}

void CheckpointWriter::commit() {
  write_header(file_, {kEndMark, blocks_});
  file_.commit();
}

CheckpointReader::CheckpointReader(std::filesystem::path path)
    : path_(std::move(path)), file_(path_, std::ios::binary) {
  if (!file_ || !std::filesystem::is_regular_file(path_)) refuse("cannot read it");
  std::string name(kCheckpointName.size(), '\0');
  int version = 0;
  file_.read(name.data(), std::ssize(name)) >> version;
  if (name != kCheckpointName || version < 1 || file_.get() != '\n') refuse("damaged, or not an evopulse checkpoint");
  if (version > kCheckpointVersion) {
    refuse(fmt::format("written by a newer evopulse (checkpoint version {}; this one reads up to {})", version,
                       kCheckpointVersion));
  }
  const std::uint64_t length = std::filesystem::file_size(path_);
  for (BlockHeader header{}; file_.read(reinterpret_cast<char*>(header.data()), sizeof(header));) {
    const std::uint64_t offset = file_.tellg();
    if (header == BlockHeader{kEndMark, blocks_.size()} && offset == length) return;
    if (header[0] > length - offset) break;
    blocks_.push_back({offset, header[0], header[1]});
    file_.seekg(static_cast<std::streamoff>(offset + header[0]));
  }
  refuse("the checkpoint is cut short or damaged");
}

Bytes CheckpointReader::block(std::size_t index) {
  if (index >= blocks_.size()) refuse("the checkpoint lacks a block");
  const Place& place = blocks_[index];
  Bytes bytes(place.size);
  file_.seekg(static_cast<std::streamoff>(place.offset));
  file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  if (!file_ || digest(bytes, index) != place.digest) refuse("the checkpoint is damaged");
  return bytes;
}

void CheckpointReader::refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", path_.string(), cause));
}

}  // namespace evopulse
