#include <limits>

#include "host/io/npy.hpp"
#include "tests/signals/support.hpp"

namespace evopulse::test {
namespace {

template <class T>
std::string npy_of(const NpyHeader& header, const std::vector<T>& values) {
  return encode_npy_header(header) +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

}  // namespace

TEST_CASE(".ts files") {
  CHECK(outcome("# \x96\n% c\n@ProblemName p\n@new 1\n@CLASSLABEL True a b\n@Data\r\n1,?,3:4,5,NaN:a\n\n6:7,8: b\n") ==
        "a: 1 nan 3 / 4 5 nan | b: 6 nan / 7 8");
  CHECK(outcome("@timeStamps true\n@classLabel true a\n@data\n(2007-01-01 00:00:00,1),(2007-01-01 "
                "00:01:00,2):(0,3),(1,?):a\n") == "a: 1 2 / 3 nan");
  CHECK(outcome("@classLabel false\n@data\n1,2:3,4\n") == "1 2 / 3 4");
  CHECK(outcome("@targetLabel true\n@data\n1,2:0.5\n", {.label_column = "none"}) == "1 2");
  const std::string head = "@equalLength true\n@classLabel true a\n@data\n1,2:3,4:a\n";
  CHECK_CONTAINS(outcome("@targetLabel true\n@data\n1,2:0.5\n"), "file:1: the file has regression targets");
  CHECK_CONTAINS(outcome("@classLabel true a\n"), "no @data line");
  CHECK_CONTAINS(outcome(head + "1,2:a\n"), "file:5: the signal has 1 channels");
  CHECK_CONTAINS(outcome(head + "1:3:a\n"), "file:5: the signal has 1 samples");
  CHECK_CONTAINS(outcome(head + "1,2:3,4\n"), "file:5: the line ends with samples");
  CHECK_CONTAINS(outcome(head + "1,x:3,4:a\n"), "file:5: \"x\" is not a number");
  CHECK_CONTAINS(outcome(head + std::string(kMaxChannels + 1, ':') + "1:a\n"), "limit of 4096 channels");
  CHECK_CONTAINS(outcome(head, {.window = 2}), "do not apply");
}

TEST_CASE("ARFF files") {
  const std::string flat =
      "% c\n@Relation r\n@attribute 'my col' numeric\n@ATTRIBUTE b real\n@attribute kind{'it\\'s',y}\n@data\n";
  CHECK(outcome(flat + "?,2,'it\\'s'\n% c\n3,?,y\n") == "it's: nan 2 | y: 3");
  CHECK_CONTAINS(outcome(flat + "{0 1, 2 y}\n"), "file:7: sparse ARFF");
  CHECK_CONTAINS(outcome(flat + "1,2,3,y\n"), "file:7: the row has 4 cells");
  const std::string relational =
      "@relation r\n@attribute s relational\n@attribute a numeric\n@attribute b numeric\n@end s\n@attribute c "
      "{x,y}\n@data\n";
  CHECK(outcome(relational + "'1,2\\n3,4',x\n\"5,?\\n6,?\",y\n") == "x: 1 2 / 3 4 | y: 5 / 6");
  CHECK_CONTAINS(outcome(relational + "'1,2\\n3,4'\n"), "file:8: the row has 1 values for 2 attributes");
}

TEST_CASE(".npy signals of any dtype and order") {
  CHECK(outcome(npy_of<double>({'f', 8, false, false, {2, 2}}, {1, 2, 3, std::numeric_limits<double>::quiet_NaN()})) ==
        "1 2 | 3");
  CHECK(outcome(npy_of<std::uint8_t>({'i', 2, true, false, {2}}, {1, 0, 0xFF, 0xFE})) == "256 -2");
  CHECK(outcome(npy_of<std::uint16_t>({'f', 2, false, false, {3}}, {0x3C00, 0xC100, 0x0200})) ==
        "1 -2.5 3.0517578e-05");
  CHECK(outcome(npy_of<std::int64_t>({'i', 8, false, true, {2, 2, 2}}, {1, 5, 3, 7, 2, 6, 4, 8})) ==
        "1 2 / 3 4 | 5 6 / 7 8");
  CHECK_CONTAINS(outcome(npy_of<double>({'f', 8, false, false, {1}}, {1e300})), "too large for a 32-bit float");
  CHECK_CONTAINS(outcome(npy_of<float>({'f', 4, false, false, {1'000'000'000, 9}}, {1})), "cut short");
  CHECK_CONTAINS(outcome(npy_of<float>({'f', 4, false, false, {1ULL << 40U, 1ULL << 40U}}, {1})), "impossibly large");
  CHECK_CONTAINS(outcome(npy_of<double>({'c', 8, false, false, {1}}, {1})), "dtype \"<c8\"");
}

TEST_CASE("labels come from a file of their own") {
  const Scratch scratch;
  const std::string signals = npy_of<float>({'f', 4, false, false, {2, 1}}, {5, 6});
  const auto with_labels = [&](const std::string& labels) {
    return outcome(signals, {.labels_file = scratch.write("labels", labels)});
  };
  CHECK(with_labels("01A\r\n\"b c\"\r\n") == "01A: 5 | b c: 6");
  CHECK(with_labels(npy_of<double>({'f', 8, false, false, {2}}, {1, -2})) == "1: 5 | -2: 6");
  CHECK(with_labels(npy_of<char32_t>({'U', 8, false, false, {2}}, {U'é', 0, U'a', U'b'})) == "é: 5 | ab: 6");
  CHECK_CONTAINS(with_labels("a\n"), "more signals than the 1 labels");
  CHECK_CONTAINS(with_labels("a\nb\nc\n"), "has 3 labels");
}

TEST_CASE("chunks are bounded, and add up to the whole file") {
  const Scratch scratch;
  std::string text;
  for (int copy = 0; copy < 1000; ++copy) text += rows_of("{1},{2}");
  const auto path = scratch.write("long.csv", text);
  std::string streamed;
  stream_dataset(
      path, {},
      [&](Dataset&& chunk) {
        REQUIRE(chunk.samples.size() <= 1001);
        streamed += (streamed.empty() ? "" : " | ") + spelled(chunk);
      },
      1001);
  const bool same = streamed == outcome(text);
  CHECK(same);
}

}  // namespace evopulse::test
