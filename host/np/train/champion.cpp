#include "host/np/train/champion.hpp"

#include "host/io/json.hpp"

namespace evopulse::np {
namespace {

// A row for each true class, and a column for each class of the model.
Json confusion_json(const Confusion& confusion) {
  Json rows = Json::array();
  for (const auto* row = confusion.counts.data(); rows.size() < confusion.classes.size(); row += confusion.known) {
    rows.push_back(std::vector<std::uint64_t>(row, row + confusion.known));
  }
  return {{"classes", confusion.classes}, {"counts", rows}};
}

Confusion confusion_from(const Json& json) {
  Confusion confusion;
  json.at("classes").get_to(confusion.classes);
  for (const Json& row : json.at("counts")) {
    confusion.known = row.size();
    for (const Json& count : row) confusion.counts.push_back(count.get<std::uint64_t>());
  }
  return confusion;
}

}  // namespace

Champion champion_of(const Model& model, const Confusions& confusions) {
  const auto& [training, test] = confusions;
  Json details{{"train_confusion", confusion_json(training)}};
  if (test) details["test_confusion"] = confusion_json(*test);
  return {.merit = {training.accuracy()},
          .results = {{"train_accuracy", training.accuracy()},
                      {"test_accuracy", test ? Value(test->accuracy()) : Value()},
                      {"train_balanced_accuracy", training.balanced_accuracy()},
                      {"test_balanced_accuracy", test ? Value(test->balanced_accuracy()) : Value()},
                      {"nodes", static_cast<std::int64_t>(count_live_nodes(model))}},
          .details = json_text(details),
          .best = model_to_text(model)};
}

Champion champion_of(const Model& model, const Problem& problem, const Backend& backend) {
  Predictor predictor(backend, model);
  const auto confusion_on = [&](const Dataset& data) {
    Confusion confusion(model.classes());
    confusion.add(data, predictor.predict(data).labels);
    return confusion;
  };
  Confusions confusions{confusion_on(*problem.training), std::nullopt};
  if (problem.test) confusions.test = confusion_on(*problem.test);
  return champion_of(model, confusions);
}

Confusions confusions_of(const Run& run) {
  const Json details = parse_json(run.details);
  Confusions confusions{confusion_from(details.at("train_confusion")), std::nullopt};
  if (details.contains("test_confusion")) confusions.test = confusion_from(details.at("test_confusion"));
  return confusions;
}

}  // namespace evopulse::np
