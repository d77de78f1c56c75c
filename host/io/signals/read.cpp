#include <algorithm>
#include <array>

#include <evopulse/error.hpp>

#include "host/io/npy.hpp"
#include "host/io/signals/cells.hpp"
#include "host/io/signals/readers.hpp"

namespace evopulse {
namespace {

// Blocks this large go back to the system when freed, so joining them never holds the data twice.
constexpr std::size_t kJoinedChunkSamples = std::size_t{9} << 20U;

struct ForeignFormat {
  std::string_view magic;
  std::string_view advice;
};

constexpr std::array kForeignFormats{
    ForeignFormat{"PK\x03\x04", "this is a workbook or a zip archive; save it as CSV, or unpack it"},
    ForeignFormat{"\xD0\xCF\x11\xE0", "this is a workbook; save it as CSV"},
    ForeignFormat{"<?xml", "this is XML, perhaps a workbook; save it as CSV"},
    ForeignFormat{"\x1F\x8B", "this is compressed with gzip; unpack it, or pipe it through zcat to /dev/stdin"},
    ForeignFormat{"\xFF\xFE", "this is UTF-16 text; save it as CSV in UTF-8"},
    ForeignFormat{"\xFE\xFF", "this is UTF-16 text; save it as CSV in UTF-8"},
    ForeignFormat{"MATLAB", "this is a MATLAB file; save it as CSV"},
};

bool is_statement(std::string_view line) { return !line.empty() && line.front() != '#' && line.front() != '%'; }

// The first word that is in no comment.
std::string first_word(ByteSource& source) {
  for (std::size_t size = 4096;; size *= 16) {
    std::string_view rest = source.peek(size);
    const bool is_all = rest.size() < size || size > (std::size_t{1} << 24U);
    while (!rest.empty()) {
      const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
      std::string_view line = trimmed(rest.substr(0, end));
      if (is_statement(line) && (end < rest.size() || is_all || line.size() > 64)) {
        if (line.find('\0') != line.npos) source.fail(0, "this is not UTF-8 text or .npy; save it as CSV");
        return lower_case(take_word(line).substr(0, 64));
      }
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    if (is_all) return {};
  }
}

void read_any_format(ByteSource& source, const ReadOptions& options, Collector& signals) {
  if (source.peek(kNpyMagic.size()) == kNpyMagic) return read_npy_signals(source, options, signals);
  for (const ForeignFormat& format : kForeignFormats) {
    if (source.peek(format.magic.size()) == format.magic) source.fail(0, "{}", format.advice);
  }
  while (source.peek(kByteOrderMark.size()) == kByteOrderMark) source.take(kByteOrderMark.size());
  const std::string word = first_word(source);
  if (word == "@relation" || word == "@attribute") return read_arff(source, options, signals);
  if (word.starts_with('@') && word.find_first_of(",;|") == word.npos) return read_ts(source, options, signals);
  read_table(source, options, signals);
}

void stream_chunks(ByteSource& source, const ReadOptions& options, std::size_t chunk_samples,
                   const Collector::Consumer& consume) {
  if (options.window > kMaxSignalLength) {
    throw InputError(fmt::format("--window must be at most {}", kMaxSignalLength));
  }
  if (options.stride > 0 && options.window == 0 && !options.expected) throw InputError("--stride needs --window");
  if (options.decimal_mark != 0 && options.decimal_mark != '.' && options.decimal_mark != ',') {
    throw InputError("--decimal-mark must be '.' or ','");
  }
  Collector signals(source, options, chunk_samples, consume);
  read_any_format(source, options, signals);
  signals.finish();
}

Dataset joined(std::vector<Dataset>& chunks) {
  if (chunks.size() == 1) return std::move(chunks.front());
  Dataset all;
  all.channels = chunks.back().channels;
  all.classes = chunks.back().classes;
  all.layout = chunks.back().layout;
  std::size_t total = 0;
  for (const Dataset& chunk : chunks) total += chunk.samples.size();
  all.samples.reserve(total);
  for (Dataset& chunk : chunks) {
    for (std::size_t index = 0; index < chunk.size(); ++index) add_signal(all, chunk.signal(index));
    all.labels.insert(all.labels.end(), chunk.labels.begin(), chunk.labels.end());
    all.groups.insert(all.groups.end(), chunk.groups.begin(), chunk.groups.end());
    chunk = {};
  }
  return all;
}

}  // namespace

std::optional<std::string_view> next_statement(ByteSource& source) {
  while (const auto line = source.next_line()) {
    if (is_statement(trimmed(*line))) return trimmed(*line);
  }
  return std::nullopt;
}

void refuse_column_options(const ByteSource& source, const ReadOptions& options) {
  const bool names_columns = (!options.label_column.empty() && options.label_column != "none") ||
                             !options.ignore_columns.empty() || !options.group_column.empty() ||
                             !options.recording_column.empty() || !options.time_column.empty() || options.window > 0;
  if (names_columns && !options.expected) {
    source.fail(0, "it is no table, so the options that name columns or cut windows do not apply");
  }
}

Dataset read_dataset(ByteSource& source, const ReadOptions& options) {
  std::vector<Dataset> chunks;
  std::size_t count = 0;
  stream_chunks(source, options, kJoinedChunkSamples, [&](Dataset&& chunk) {
    count += chunk.size();
    if (count > kMaxSignals) source.fail(0, "it holds more than the limit of {} signals", kMaxSignals);
    chunks.push_back(std::move(chunk));
  });
  Dataset data = joined(chunks);
  sort_classes(data, options.expected ? options.expected->classes.size() : 0);
  return data;
}

Dataset read_dataset(const std::filesystem::path& path, const ReadOptions& options) {
  ByteSource source(path);
  return read_dataset(source, options);
}

void stream_dataset(const std::filesystem::path& path, const ReadOptions& options,
                    const std::function<void(Dataset&& chunk)>& consume, std::size_t chunk_samples) {
  ByteSource source(path);
  stream_chunks(source, options, chunk_samples, consume);
}

}  // namespace evopulse
