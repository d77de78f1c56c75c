#include <cmath>

#include <evopulse/random.hpp>

#include "host/io/signals/cells.hpp"
#include "tests/signals/support.hpp"

namespace evopulse::test {
namespace {

const std::string kLog =
    "recording,time,x,y,activity\n"
    "r1,0.0,1,8,sit\nr1,0.1,3,6,sit\nr1,0.2,2,,sit\nr1,0.3,5,7,sit\n"
    "r2,0.0,4,1,run\nr2,0.1,9,3,run\nr2,0.2,6,2,run\n";
const std::string kLogged = "sit: 1 3 2 5 / 8 6 nan 7 | run: 4 9 6 / 1 3 2";

}  // namespace

TEST_CASE("a row for each sample makes a signal of each recording") {
  CHECK(outcome(kLog) == kLogged);
  CHECK(outcome(kLog, {.recording_column = "recording"}) == kLogged);
  CHECK(outcome(kLog.substr(kLog.find("r1")), {.recording_column = "1", .time_column = "2"}) == kLogged);
  CHECK(outcome("t,v\n0,4\n1,2\n2,3\n", {.time_column = "t"}) == "4 2 3");
}

TEST_CASE("a log is still recognised when a channel is left out") {
  CHECK(outcome(kLog, {.ignore_columns = {"y"}}) == "sit: 1 3 2 5 | run: 4 9 6");
  CHECK(read_text(kLog, {.ignore_columns = {"time"}}).size() == 7);
  CHECK(outcome("recording,t_ms" + kLog.substr(kLog.find(",x"))) == kLogged);
}

TEST_CASE("named channels with no times are read as signals, and that is said") {
  CHECK_CONTAINS(read_text("ax,ay,az,gx,label\n" + rows_of("{2},sit")).layout.notes.at(0), "signal of length 4");
  CHECK(read_text("t1,t2,t3,t4,label\n" + rows_of("{2},sit")).layout.notes.empty());
}

TEST_CASE("a log with no header, times or ids is not taken for short signals") {
  // Three classes in turn, with waves down the columns, and noise.
  const auto table = [](int columns, double wave) {
    Random random(RandomKey{1});
    std::string text;
    for (int row = 0; row < 300; ++row) {
      const int label = row / 100;
      for (int column = 0; column < columns; ++column) {
        text += fmt::format("{:.3f},", (wave * std::sin((row * 0.2) + column)) + label + (0.3 * random.normal()));
      }
      text += fmt::format("c{}\n", label);
    }
    return text;
  };
  const std::string log = table(6, 1);
  CHECK_CONTAINS(outcome(log), "each row follows on from the last");
  CHECK_CONTAINS(outcome("ax,ay,az,gx,gy,gz,label\n" + log), "each row follows on from the last");
  CHECK_CONTAINS(outcome(table(3, 0)), "the rows are short and their labels last long");
  CHECK(read_text(log, {.window = 50}).size() == 6);
  CHECK(read_text(log, {.keep_columns = true}).size() == 300);
  CHECK(read_text(log, {.is_known = true}).size() == 300);
  CHECK(read_text(log, trained_on(table(6, 0))).size() == 300);
  CHECK(read_text("t1,t2,t3,t4,t5,t6,label\n" + log).size() == 300);
  std::string with_ids = "id,ax,ay,az,gx,gy,gz,label\n";
  for (std::string_view rest = log; !rest.empty();)
    with_ids += fmt::format("s{},{}\n", rest.size(), take_until(rest, '\n'));
  CHECK(read_text(with_ids).lengths.front() == 6);
  CHECK_CONTAINS(read_text(table(6, 0)).layout.notes.back(), "signal of length 6");
}

TEST_CASE("numbered channels are no samples") {
  std::string log = "recording,time,ch1,ch2,ch3,ch4,ch5,ch6,ch7,ch8,label\n";
  log += rows_of("r1,{0},{2},{2},sit");
  CHECK(read_text(log).channels == 8);
}

TEST_CASE("a spreadsheet's day numbers, and times behind another column, are no samples") {
  CHECK_CONTAINS(outcome(rows_of("453{3:02}.25,{2},c{1}")), "column 1 is far larger");
  CHECK_CONTAINS(outcome(rows_of("c{1},0.5,17000000{3:02},{2},{2},{2},{2}")), "column 3 is far larger");
  CHECK_CONTAINS(outcome(rows_of("c{1},{2},{2},{2},{2},{0},0.5")), "column 18 counts the rows");
}

TEST_CASE("windows stay within a recording and a label, and are grouped") {
  const Dataset data = read_text(kLog, {.recording_column = "recording", .window = 3, .stride = 1});
  CHECK(spelled(data) == "sit: 1 3 2 / 8 6 nan | sit: 3 2 5 / 6 nan 7 | run: 4 9 6 / 1 3 2");
  CHECK(data.groups == std::vector<std::uint32_t>{0, 0, 1});
  const std::string stream = "v,label\n1,a\n5,a\n2,a\n7,a\n3,a\n9,b\n4,c\n6,c\n";
  CHECK(outcome(stream, {.window = 2}) == "a: 1 5 | a: 2 7 | c: 4 6");
  CHECK(outcome(stream, {.window = 2, .stride = 3}) == "a: 1 5 | a: 7 3 | c: 4 6");
  CHECK_CONTAINS(read_text(stream, {.window = 2}).layout.notes.at(0), "1 of 3 stretches");
  CHECK_CONTAINS(outcome(stream, {.window = 6}), "no recording keeps one label for a window of 6 rows");
}

TEST_CASE("subjects may number their recordings alike") {
  const std::string log = "who,trial,v,label\nA,1,3,a\nA,1,1,a\nA,2,4,b\nB,1,1,a\nB,1,5,a\n";
  CHECK(read_text(log, {.group_column = "who", .recording_column = "trial"}).groups ==
        std::vector<std::uint32_t>{0, 0, 1});
  CHECK_CONTAINS(outcome(log, {.recording_column = "trial"}), "file:5: the rows of recording \"1\" are not together");
}

TEST_CASE("ids that repeat keep their signals together") {
  CHECK(read_text("subject,a,b,c,d,label\n" + rows_of("P{1},{2},{3}")).groups.at(4) == 1);
  CHECK(read_text("subject,a,b,c,d,label\n" + rows_of("P{1},{2},{3}"), {.ignore_columns = {"subject"}}).groups.empty());
  CHECK(read_text("kind_id,a,b,c,d,label\n" + rows_of("{1},{2},c{1}")).groups.empty());
  CHECK(outcome("user,v,label\n7,1,a\n7,5,a\n7,2,a\n8,7,a\n8,3,a\n8,9,a\n", {.window = 2}) == "a: 1 5 | a: 7 3");
}

TEST_CASE("a muddled log is refused") {
  const ReadOptions options{.recording_column = "recording"};
  CHECK_CONTAINS(outcome(kLog + "r2,0.1,1,1,run\n", options), "file:9: the time goes back");
  CHECK_CONTAINS(outcome(kLog + "r2,0.3,1,1,sit\n", options), "file:9: the label changes");
  CHECK_CONTAINS(outcome(kLog + ",0.3,1,1,run\n", options), "file:9: the row names no recording");
  CHECK_CONTAINS(outcome("time,a,b,c,d,label\n" + rows_of("{0},{2},sit")), "each row looks like one sample");
  CHECK_CONTAINS(outcome(rows_of("r1,{0},{2},sit"), {.recording_column = "1"}), "column 2 counts the rows");
}

TEST_CASE("uneven times under an unknown name are no channel, and recordings are no sample") {
  std::string log = "lauf,zeit,x,y,label\n";
  for (int row = 0; row < 200; ++row)
    log += fmt::format("{},{},{},{},a\n", row / 40, (row % 40 * 20) + (row % 3), row * 7 % 11, row * 3 % 7);
  CHECK_CONTAINS(outcome(log), "column 1 (\"lauf\") counts runs of rows");
  CHECK_CONTAINS(outcome(log, {.recording_column = "lauf"}), "column 2 (\"zeit\") keeps rising");
}

TEST_CASE("a log to predict is read as the training log was") {
  const ReadOptions options = trained_on(kLog, {.recording_column = "recording", .window = 2});
  CHECK(outcome("y,x,recording\n1,2,n\n3,4,n\n5,6,n\n", options) == "2 4 / 1 3");
  CHECK(outcome("x,y\n1,2\n3,4\n", options) == "1 3 / 2 4");
  CHECK_CONTAINS(outcome("x,z\n1,2\n3,4\n", options), "the training file's column \"y\" is missing");
}

}  // namespace evopulse::test
