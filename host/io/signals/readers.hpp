// To add a format, write its reader and recognise it in read.cpp.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <evopulse/dataset.hpp>

#include "host/io/signals/byte_source.hpp"
#include "host/io/signals/collector.hpp"

namespace evopulse {

void read_table(ByteSource& source, const ReadOptions& options, Collector& signals);
void read_ts(ByteSource& source, const ReadOptions& options, Collector& signals);
void read_arff(ByteSource& source, const ReadOptions& options, Collector& signals);
void read_npy_signals(ByteSource& source, const ReadOptions& options, Collector& signals);

// A one-dimensional .npy array, or text with a label on each line.
std::vector<std::string> read_label_list(const std::filesystem::path& path);

// The next line that is neither empty nor a comment, trimmed.
std::optional<std::string_view> next_statement(ByteSource& source);

// Formats without columns refuse the options that name some, unless those are meant for the training file.
void refuse_column_options(const ByteSource& source, const ReadOptions& options);

Dataset read_dataset(ByteSource& source, const ReadOptions& options);

}  // namespace evopulse
