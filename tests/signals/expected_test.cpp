#include "host/io/json.hpp"
#include "host/io/signals/schema_json.hpp"
#include "tests/signals/support.hpp"

namespace evopulse::test {

TEST_CASE("signals to predict may have labels or not") {
  for (const char* row : {"{1},{2}", "{2},{1}"}) {
    const ReadOptions options = trained_on(rows_of(row));
    CHECK(outcome(rows_of(row), options) == outcome(rows_of(row)));
    CHECK(outcome("0.5,1.5,2.5,0.25\n", options) == "0.5 1.5 2.5 0.25");
    CHECK(outcome("1.0000000e+00,0.5,1.5,2.5,0.25\n", options) == "1: 0.5 1.5 2.5 0.25");
  }
  CHECK(outcome("?,0.5,1.5,2.5,0.25\n", trained_on(rows_of("{1},{2}"))) == "0.5 1.5 2.5 0.25");
}

TEST_CASE("a class that training never saw comes after those that it saw") {
  const ReadOptions options = trained_on(rows_of("{1},{2}"));
  const Dataset data = read_text("0,.5,.5,.5,.5\n3,.5,.5,.5,.5\n", options);
  CHECK(data.classes == std::vector<std::string>{"1", "2", "3", "0"});
  CHECK(data.labels == std::vector<std::uint32_t>{3, 2});
  CHECK(outcome("9,.5,.5,.5,.5\n", options) == "9: 0.5 0.5 0.5 0.5");
  CHECK(outcome("new,.5,.5,.5,.5\n", options) == "new: 0.5 0.5 0.5 0.5");
}

TEST_CASE("longer or shorter signals never shift the columns") {
  ReadOptions options = trained_on(rows_of("{1},{2}"));
  CHECK_CONTAINS(outcome(rows_of("0.5,{2}"), options), "has 5 samples, but the training signals all have 4");
  CHECK_CONTAINS(outcome(rows_of("{1},{2},0.5"), options), "has 5 samples");
  CHECK_CONTAINS(outcome("0.5,1.5,2.5\n", options), "has 3 samples");
  CHECK_CONTAINS(outcome("2,0.5,1.5,2.5\n", options), "column 1 looks like labels, which leaves 3 samples");
  CHECK_CONTAINS(outcome(rows_of("{0},0.{3},1.{3},2.{3}"), options), "may hold ids");
  CHECK_CONTAINS(outcome("@classLabel false\n@data\n1,2,3,4:1,2,3,4\n", options), "has 2 channels");
  CHECK(outcome("2,0.5,1.5,2.5,NaN\n", options) == "2: 0.5 1.5 2.5 nan");
  options.label_column = "none";
  CHECK(outcome("2,0.5,1.5,2.5\n", options) == "2 0.5 1.5 2.5");
}

TEST_CASE("with unequal lengths, only their values can show the labels") {
  const ReadOptions options = trained_on("1,0.5,1.5,2.5\n2,0.25,0.75,NaN\n");
  CHECK(outcome("2,0.5,0.25,0.75,1.5\n", options) == "2: 0.5 0.25 0.75 1.5");
  CHECK(outcome("0.5,0.25,0.75,1.5\n", options) == "0.5 0.25 0.75 1.5");
  CHECK_CONTAINS(outcome("7,0.25,0.75,1.5\n", options), "column 1 may hold labels or samples");
}

TEST_CASE("columns with names are matched by name") {
  const ReadOptions options =
      trained_on("age,my col,a,b,kind\n31,0.5,1,2,x\n45,0.25,3,1,y\n", {.ignore_columns = {"age"}});
  CHECK(outcome("kind,b,a,my col,age\ny,1,2,3,50\n", options) == "y: 3 2 1");
  CHECK(outcome("id,My Col,a,b\n17,1,2,3\n", options) == "1 2 3");
  CHECK(outcome("50,0.5,2,3,x\n", options) == "x: 0.5 2 3");
  CHECK_CONTAINS(outcome("my col,a,c\n1,2,3\n", options), "file:1: the training file's column \"b\" is missing");
  CHECK_CONTAINS(outcome("my col,a,b,c\n1,2,3,4\n", options), "column 4 (\"c\") was not in the training file");
  const ReadOptions numbered = trained_on("0,1,2,3,label\n" + rows_of("{2},{1}"));
  CHECK(outcome("0,1,2,3\n5,6,7,8\n", numbered) == "5 6 7 8");
}

TEST_CASE("a stored schema and stored options read a file as before") {
  const std::string text = rows_of("{3},{2},{1}");
  const ReadOptions options{.label_column = "last", .ignore_columns = {"1"}, .header = false, .decimal_mark = '.'};
  const Json stored = read_options_to_json(options);
  CHECK(read_options_to_json(read_options_from_json(stored)) == stored);
  Json schema = schema_to_json(*trained_on(text, read_options_from_json(stored)).expected);
  CHECK(outcome(text, {.expected = schema_from_json(schema)}) == outcome(text, options));
  CHECK(outcome(rows_of("{3},{2}"), {.expected = schema_from_json(schema)}) == outcome(rows_of("{2}")));
  schema["channels"] = -1;
  CHECK_CONTAINS(error_from([&] { schema_from_json(schema); }), "\"channels\" must be");
}

}  // namespace evopulse::test
