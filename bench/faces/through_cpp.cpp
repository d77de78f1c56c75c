// Does a job of bench/survey.py through the public C++ API. It takes the command's words, with every flag as
// name=value.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>

#include <evopulse/ant/evaluator.hpp>
#include <evopulse/ant/evolve.hpp>
#include <evopulse/np/model.hpp>
#include <evopulse/np/train.hpp>

namespace evopulse {
namespace {

struct Job {
  std::vector<std::string> files;
  std::map<std::string, std::string> options;

  std::string take(const std::string& name, const std::string& usual = "") {
    const auto found = options.extract(name);
    return found ? found.mapped() : usual;
  }

  BackendOptions hardware() { return {parse_backend(take("backend", "auto"))}; }

  Control control() {
    return {.backend = hardware(),
            .repeats = std::stoi(take("repeats", "1")),
            .out = take("out"),
            .force = !take("force").empty(),
            .resume = !take("resume").empty()};
  }

  // From the options that are left.
  template <class Settings>
  std::vector<Settings> points(Settings settings = {}) const {
    for (const auto& [name, text] : options) assign(settings, name, text);
    return {settings};
  }
};

np::Signals standardised(const Backend& backend, const std::string& file) {
  const Dataset data = read_dataset(file);
  return np::prepare(backend, np::fit_preparation(backend, data), data);
}

// Each returns the size of what it made.
std::size_t evolve_ants(Job job, const ant::Settings& settings = {}) {
  const ant::Trail trail = ant::load_trail(job.take("trail", "john-muir"));
  const Control control = job.control();
  return summarise(ant::evolve({trail}, job.points(settings), control)).size();
}

std::size_t evolve_with_own_mutation(Job job) {
  const auto nudge = [](std::span<std::int16_t> children, const ant::Breeding& breeding) {
    Random random = breeding.random(0);
    for (std::int16_t& weight : children) weight += static_cast<int>(random.below(201)) - 100;
  };
  return evolve_ants(std::move(job), {.mutation = {"nudge", nudge}});
}

std::size_t score_ants(Job job) {
  return ant::Evaluator({ant::load_trail()}, Backend(job.hardware())).score(ant::load_population(job.files[0])).size();
}

std::size_t train(Job job) {
  const np::Problem problem = job.files.empty() ? np::Problem() : np::load_problem({.training = job.files[0]});
  const Control control = job.control();
  return np::train(problem, job.points<np::Settings>(), control).runs[0].best.size();
}

std::size_t evolve_with_own_fitness(Job job) {
  const Control control = job.control();
  const auto closeness = [](const np::Responses& responses, std::span<double> scores) {
    for (std::size_t program = 0; program < scores.size(); ++program) {
      scores[program] = 0;
      for (const float response : responses.of(program)) scores[program] -= std::abs(response - 100);
    }
  };
  const np::Task task{standardised(Backend(control.backend), job.files[0]), {"closeness", closeness}};
  return np::evolve(task, job.points<np::Settings>(), control).runs[0].best.size();
}

std::size_t score_programs(Job job) {
  const Backend backend(job.hardware());
  const np::ProgramFile file = np::load_programs(job.files[0]);
  std::vector<np::Job> jobs(file.programs.size());
  std::ranges::transform(file.programs, jobs.begin(), [](const np::Program& program) { return np::Job{&program}; });
  np::Evaluator evaluator(backend);
  evaluator.load_signals(0, standardised(backend, job.files[1]));
  return evaluator.score(jobs, {.responses = true}).responses.size();
}

std::size_t predict(Job job) {
  const np::Model model = np::load_model(job.files[0]);
  return np::predict(Backend(job.hardware()), model, read_dataset(job.files[1], {.expected = model.schema}))
      .labels.size();
}

const std::map<std::string, std::function<std::size_t(Job)>> kVerbs{
    {"ant evolve", [](Job job) { return evolve_ants(std::move(job)); }},
    {"ant score", score_ants},
    {"np train", train},
    {"np score", score_programs},
    {"np predict", predict},
    {"np export", [](const Job& job) { return np::export_c(np::load_model(job.files[0])).size(); }},
    {"np inspect", [](const Job& job) { return read_dataset(job.files[0]).size(); }},
    {"own mutation", evolve_with_own_mutation},
    {"own fitness", evolve_with_own_fitness},
};

}  // namespace
}  // namespace evopulse

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto& verb = evopulse::kVerbs.at(words.at(0));
  evopulse::Job job;
  for (const std::string& word : std::span(words).subspan(1)) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      job.files.push_back(word);
    } else {
      job.options[word.substr(0, equals)] = word.substr(equals + 1);
    }
  }
  std::cout << verb(job) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
