// What must hold for any bytes at all; shared by the fuzzer and the seeded mutation test.
#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/dataset.hpp>
#include <evopulse/error.hpp>

#include "host/io/npy.hpp"
#include "host/io/signals/readers.hpp"

namespace evopulse::test {

inline bool is_sound(const Dataset& data) {
  std::size_t end = 0;
  for (std::size_t signal = 0; signal < data.size(); ++signal) {
    if (data.offsets[signal] != end || data.lengths[signal] == 0) return false;
    end += data.channels * data.lengths[signal];
  }
  return end > 0 && end == data.samples.size() && (data.labels.empty() || data.labels.size() == data.size()) &&
         (data.groups.empty() || data.groups.size() == data.size()) &&
         std::ranges::all_of(data.labels, [&](std::uint32_t label) { return label < data.classes.size(); }) &&
         std::ranges::none_of(data.samples, [](float sample) { return std::isinf(sample); });
}

inline ReadOptions options_from_bits(unsigned bits) {
  const auto choose = [&](const auto& chosen) {
    const bool set = (bits & 1U) != 0;
    bits >>= 1U;
    return set ? chosen : std::decay_t<decltype(chosen)>();
  };
  return {.label_column = choose(std::string("last")),
          .ignore_columns = choose(std::vector<std::string>{"3-4"}),
          .group_column = choose(std::string("2")),
          .recording_column = choose(std::string("1")),
          .window = choose(std::size_t{2}),
          .header = choose(std::optional((bits & 128U) != 0)),
          .keep_columns = choose(true)};
}

// The first byte picks the options. A training file follows and, after a form feed, a file to read by its schema.
// Returns whether both were accepted. Throws std::logic_error for an unsound result or a message of several lines.
inline bool read_anything(std::string_view bytes) {
  if (bytes.empty()) return false;
  ReadOptions options = options_from_bits(static_cast<unsigned char>(bytes.front()));
  const std::string_view files = bytes.substr(1);
  try {
    for (const std::string_view file : {files.substr(0, files.find('\f')), files.substr(files.find('\f') + 1)}) {
      ByteSource source("file", std::string(file));
      if (file.starts_with(kNpyMagic) && options.keep_columns) {
        return !read_npy_body<std::string>(source, read_npy_header(source)).empty();
      }
      const Dataset data = read_dataset(source, options);
      if (!is_sound(data)) throw std::logic_error("the data set is unsound");
      options = {.expected = schema_of(data)};
    }
    return true;
  } catch (const InputError& error) {
    if (std::string_view(error.what()).find_first_of("\r\n") != std::string_view::npos)
      throw std::logic_error(error.what());
    return false;
  }
}

inline std::vector<std::string> fuzz_seeds() {
  std::vector<std::string> seeds{
      "1\t0.5\t1.5\tNaN\n2\t-1e3\t2.25\t3\n1\t.1\t.2\t.3\n\f0.5\t1.5\n",
      "Title\nid;\"my col\";t2;label\n1;0,5;1,5;\"a\"\n2;2,5;;b\n\ft2;my col\n1;2\n",
      ",0,1,2,class\n0,.5,.1,.2,1\n1,.3,.9,.4,2\n2,.6,.2,.8,1\n3,.1,.5,.3,2\n\f7,.5,.1,.2,1\n",
      "recording,time,x,y,label\nr,0,1,2,a\nr,1,3,1,a\nr,2,0,5,a\ns,0,2,2,b\ns,1,1,4,b\ns,2,7,3,b\n",
      "#c\n@timeStamps false\n@equalLength false\n@classLabel true a b\n@data\n1,?:3,4:a\n5:6:b\n",
      "@timeStamps true\n@classLabel true 1\n@data\n(0:0,1),(0:1,2):1\n",
      "@relation r\n@attribute a numeric\n@attribute 'b c' real\n@attribute c {x,y}\n@data\n1,2,x\n?,3,'y'\n",
      "@relation r\n@attribute s relational\n@end s\n@attribute c {x}\n@data\n'1,2\\n3,?',x\n",
      encode_npy_header({'f', 2, true, true, {2, 2, 2}}) + "0123456789abcdef",
      encode_npy_header({'i', 4, false, false, {2, 2}}) + "0123456789abcdef"};
  for (std::string& seed : seeds) seed.insert(0, 1, '\0');
  seeds.push_back("@" + encode_npy_header({'U', 4, false, false, {1}}) + std::string("a\0\0\0", 4));
  return seeds;
}

}  // namespace evopulse::test
