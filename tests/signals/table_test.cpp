#include "tests/signals/support.hpp"

namespace evopulse::test {

TEST_CASE("a table reads the same however it was saved") {
  for (const char* text : {
           "a,0.5,-1.25,3\nb,2,0.75,1e3\n",
           "a\t0.5\t-1.25\t3\r\nb\t2\t0.75\t1e3",
           "a,0.5,-1.25,3\rb,2,0.75,1e3\r",
           "  a   5.0e-001 -1.25 3\n  b  +2 .75\t1000\n",
           "0.5, -1.25, 3, a\n2, 0.75, 1000, b\n",
           "a;0,5;-1,25;3\nb;2;0,75;1000\n",
           "a 0,5 -1,25 3\nb 2 0,75 1000\n",
           "a,\"0,5\",\"-1,25\",3\nb,2,\"0,75\",1000\n",
           "\xEF\xBB\xBF\"my col\",t1,t2,t3\n\"a\",0.5,\u22121.25,3\n\"b\",2,0.75,1000\n",
           "sep=;\nTrial 4;;;\n;;;\nkind;t1;t2;t3\n;V;V;V\na;0.5;-1.25;3\n\n;;;\nb;2;0.75;1000\n",
           "rate,100\nt1,t2,t3,\"the\nclass\"\n0.5,-1.25,3,a\n2,0.75,1000,b\n",
           ",a,0.5,-1.25,3,,\n,b,2,0.75,1000,,\n",
           "# by hand \x96\na,0.5,-1.25,3\n# c,1,1,1\nb,2,0.75,1000\n",
           ",label,0,1,2\n0,a,0.5,-1.25,3\n1,b,2,0.75,1000\n",
           "class,400.5,401,401.5\na,0.5,-1.25,3\nclass,400.5,401,401.5\nb,2,0.75,1000\n",
           "class V1 V2 V3\n\"1\" a 0.5 -1.25 3\n\"2\" b 2 0.75 1000\n",
           "Patient ID,Date,y,t1,t2,t3,Notes\n7,2024-01-02,a,0.5,-1.25,3,\n9,2024-01-03,b,2,0.75,1000,\"so, so\"\n",
       }) {
    INFO(text);
    CHECK(outcome(text) == "a: 0.5 -1.25 3 | b: 2 0.75 1000");
  }
}

TEST_CASE("NaN is padding at the end of a row and a gap elsewhere") {
  CHECK(outcome("0,1,2,3,4\n1,1,2,3,NaN\n0,1,NaN,3,NaN\n") == "0: 1 2 3 4 | 1: 1 2 3 | 0: 1 nan 3");
  CHECK(outcome("1,2,3,4\n1,2,3,NaN\n", {.label_column = "none"}) == "1 2 3 4 | 1 2 3");
  CHECK(outcome("a,1,,?,NA,5\nb,2,3,,,\n") == "a: 1 nan nan nan 5 | b: 2 3");
  CHECK(outcome("a,1,2\nb,4,3,5\n") == "a: 1 2 | b: 4 3 5");
}

TEST_CASE("extreme values and lengths are kept") {
  CHECK(outcome("1,1e23,-1e23\n2,-0.99841144,-0.99841144\n1,1e-60,0.5\n") ==
        "1: 1e+23 -1e+23 | 2: -0.9984114 -0.9984114 | 1: 0 0.5");
  CHECK(outcome("1\t0.5\n2\t0.25\n") == "1: 0.5 | 2: 0.25");
  CHECK(outcome("1,5\n2,7\n1,6\n") == "1: 5 | 2: 7 | 1: 6");
  CHECK(outcome("a,0.5,1\n") == "a: 0.5 1");
}

TEST_CASE("labels keep their spelling, and equal numbers are one class") {
  CHECK(read_text("02A,1,2\n01A,3,1\n02A,2,2\n").classes == std::vector<std::string>{"01A", "02A"});
  CHECK(read_text("10,.5\n1.0000000e+00,.2\n1,.7\n-1,.3\n2,.1\n").classes ==
        std::vector<std::string>{"-1", "1.0000000e+00", "2", "10"});
  CHECK(outcome("\"a, \"\"b\"\"\",1,2\n#1,3,1\nNA,5,5\n", {.label_column = "1"}) ==
        "a, \"b\": 1 2 | #1: 3 1 | NA: 5 5");
  CHECK_FALSE(same_label("12345678901234567890", "12345678901234567891"));
  CHECK_CONTAINS(read_text("walk,1\nWalk,2\nwalk,0\n").layout.notes.at(0), "different classes");
}

TEST_CASE("the label column is found, or chosen") {
  const std::string clean = outcome(rows_of("{1},{2}"));
  CHECK(clean.starts_with("1: 0.5 0.25 -0.75 0.5 | 2: 5.5"));
  CHECK(outcome(rows_of("{2},{1}")) == clean);
  CHECK(outcome("0,1,2,3,4\n" + rows_of("{1},{2}")) == clean);
  CHECK(outcome("a,b,c,d,my col\n" + rows_of("{2},{1}")) == clean);
  CHECK(outcome("my col,a,b,c,d,e\n" + rows_of("{1},{2},{3}"), {.label_column = "My Col", .ignore_columns = {"e"}}) ==
        clean);
  CHECK(outcome(rows_of("{0},{3},{2},{1}"), {.label_column = "last", .ignore_columns = {"1-2"}}) == clean);
  CHECK_FALSE(read_text(rows_of("{2}")).labelled());
  CHECK_CONTAINS(outcome(rows_of("{1},{2},{1}")), "column 1 or column 6 could hold the labels");
  CHECK_CONTAINS(outcome(rows_of("{1},{2}"), {.label_column = "kind"}), "there is no column \"kind\"");
}

TEST_CASE("labels are told from samples that are whole numbers too") {
  CHECK(outcome("1,70,5,9\n2,31,8,4\n1,52,3,7\n2,44,6,1\n").starts_with("1: 70 5 9 |"));
  CHECK(outcome("70,5,9,1\n31,8,4,2\n52,3,7,1\n44,6,1,2\n").starts_with("1: 70 5 9 |"));
  CHECK(outcome("1\t7\t0\n2\t3\t1\n3\t5\t0\n1\t4\t0\n2\t1\t1\n3\t9\t0\n").starts_with("1: 7 0 |"));
  // The archive's Fungi has one training signal for each class.
  CHECK(read_text(rows_of("{0},{2}")).classes.size() == 12);
}

TEST_CASE("ids and times never become samples") {
  const std::string clean = outcome(rows_of("{1},{2}"));
  for (const auto& [header, row] :
       std::vector<std::pair<std::string, std::string>>{{"id,a,b,c,d,label\n", "{3},{2},{1}"},
                                                        {",a,b,c,d,label\n", "{3},{2},{1}"},
                                                        {"label,Time (s),subjectNo,a,b,c,d\n", "{1},{0}.5,{3},{2}"},
                                                        {"label,class_id,a,b,c,d\n", "{1},{1},{2}"},
                                                        {"", "S{3},{1},{2}"},
                                                        {"", "{1},2024-01-01 10:00:1{0},{2}"},
                                                        {"", "{2},{1},file{0}.wav"}}) {
    INFO(row);
    const Dataset data = read_text(header + rows_of(row));
    CHECK(spelled(data) == clean);
    CHECK_CONTAINS(data.layout.notes.at(0), "is left out");
  }
  for (const char* row : {"{0},{1},{2}", "{3},{1},{2}", "{0},{2},{1}", "{1},{0},{2}", "{1},{3},{2}", "{1},{0}.5,{2}",
                          "{1},{2},17000000{3}.5", "c{1},{1},{2}", "c{1},{0}.{3},{2}"}) {
    INFO(row);
    CHECK_CONTAINS(outcome(rows_of(row)), "may hold ids or times; give --ignore-columns");
    CHECK(read_text(rows_of(row), {.keep_columns = true}).lengths.front() == 5);
  }
  CHECK_CONTAINS(read_text("age,t1,t2,t3,t4,label\n" + rows_of("{3}.5,{2},{1}")).layout.notes.at(0),
                 "read as a sample");
  CHECK_CONTAINS(outcome(rows_of("50{3:02},{3},{1}{3},7{1},a")), "column 1 is far larger");
  CHECK_CONTAINS(outcome("1,70,5,9,a\n2,31,8,4,b\n3,52,3,7,a\n"), "column 1 counts the rows");
}

TEST_CASE("serial numbers with no header are no samples, however they run") {
  for (const auto& ids : std::vector<std::vector<int>>{
           {1, 1, 2, 2, 3, 3}, {1, 2, 3, 1, 2, 3}, {7, 1, 12, 3, 9, 15, 4, 2, 11, 6, 14, 8}}) {
    std::string text;
    for (int row = 0; row < std::ssize(ids); ++row) {
      text += fmt::format("{},{},{},{},c{}\n", ids[row], row * 67 % 101, row * 31 % 53, row * 17 % 29, row % 2);
    }
    CHECK_CONTAINS(outcome(text), "column 1 numbers the rows");
    CHECK(read_text(text, {.ignore_columns = {"1"}}).lengths.front() == 3);
    CHECK(read_text(text, {.is_known = true}).lengths.front() == 4);
  }
  CHECK_CONTAINS(outcome("1,10,10,a\n2,10,10,a\n3,90,90,b\n4,90,90,b\n"), "column 1 numbers the rows");
  CHECK(read_text("a,0,50,60\nb,1,70,40\na,0,55,45\nb,1,65,75\na,2,50,70\nb,1,60,55\n").lengths.front() == 3);
  CHECK(outcome("a,1,2,3\na,2,3,4\nb,3,4,5\n") == "a: 1 2 3 | a: 2 3 4 | b: 3 4 5");
  CHECK_CONTAINS(read_text(rows_of("{0},{2}")).layout.notes.at(0), "if it holds ids");
}

TEST_CASE("a faulty table is refused with its line and the cause") {
  const std::string rows = rows_of("{1},{2}");
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "file: it holds no signals"},
           {"label,a,b\n", "file:1: no row of numbers"},
           {rows + "1,2,x,3,4\n", "file:13: column 3: \"x\" is not a number"},
           {"1,5,x,3,4\n" + rows, "file:1: column 3: \"x\" is not a number"},
           {"k,a,b,c,d\n1,x,x,x,x\n" + rows, "file:2: column 2"},
           {(rows + "1,x,x,x,x\n").append(rows), "file:13: column 2"},
           {rows + "1,2,inf,3,4\n", "is infinite"},
           {rows + "1,2,1e39,3,4\n", "too large for a 32-bit float"},
           {rows + "1,2.5,3", "file:13: the row has 3 cells, but needs 5"},
           {rows + "1,2,5,3,4,5\n", "file:13: the row has 6 cells"},
           {rows + ",1,2,3,4\n", "file:13: signal 13 has no label"},
           {rows + "1,NaN,NaN,NaN,NaN\n", "file:13: signal 13 has no samples"},
           {rows + "Total,1,2,3,4\n", "file:13: the last row, \"Total\", looks like a summary"},
           {rows + "\"1,2,3,4,5\n", "file:13: a quote is never closed"},
           {"caf\xE9,1,2\n", "is not UTF-8"},
           {"a\t1,234\nb\t2,500\n", "file:1: \"1,234\" may have a decimal mark or a thousands separator"},
           {"a;1.234;980\nb;2.500;720\n", "thousands separator"},
           {"a,b,c,d,target\n" + rows_of("{2},0.{3}"), "regression targets"},
           {"PK\x03\x04 and so on", "save it as CSV"},
           {"\xD0\xCF\x11\xE0 and so on", "save it as CSV"},
           {std::string(100, '\0'), "not UTF-8 text"}}) {
    CHECK_CONTAINS(outcome(text), message);
  }
}

TEST_CASE("input past a limit is refused") {
  std::string classes;
  for (std::size_t label = 0; label <= kMaxClasses; ++label) classes += fmt::format("{},0.5\n", label);
  CHECK_CONTAINS(outcome(classes, {.label_column = "1"}), "file:257: the label \"256\" is one more than the limit");
  std::string longest = "a";
  for (std::size_t sample = 0; sample < kMaxSignalLength; ++sample) longest += ",1";
  CHECK(read_text(longest).lengths.front() == kMaxSignalLength);
  CHECK_CONTAINS(outcome(longest + ",1"), "file:1: a signal is longer than the limit");
}

}  // namespace evopulse::test
