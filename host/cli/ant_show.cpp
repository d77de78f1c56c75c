#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include <evopulse/ant/ant.hpp>
#include <evopulse/error.hpp>
#include <evopulse/report.hpp>

#include "host/cli/ant_trails.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/flags.hpp"
#include "host/cli/table.hpp"
#include "host/io/files.hpp"
#include "host/io/json.hpp"
#include "host/run/folder.hpp"

namespace evopulse::cli {
namespace {

struct ShowArguments {
  std::string ant;
  TrailFlags trails;
  std::string svg;
  OutputFlags output;
};

void print_weights(const ant::Ant& ant) {
  std::vector<TableRow> table{{"from \\ to"}, {"food"}, {"no food"}};
  for (int unit = 1; unit <= ant.hidden; ++unit) {
    table[0].push_back(std::to_string(unit));
    table.push_back({std::to_string(unit)});
  }
  table[0].insert(table[0].end(), {"right", "left", "forward"});
  for (int source = 0; source < ant::source_count(ant.hidden); ++source) {
    for (int unit = 0; unit < ant::unit_count(ant.hidden); ++unit) {
      table[source + 1].push_back(fmt::format("{:.2f}", static_cast<double>(ant.weight(source, unit)) / ant::kOne));
    }
  }
  print_table(table, 1);
}

void print_walks(const ant::Ant& ant, const std::vector<ant::Trail>& trails) {
  const bool coloured = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  for (const ant::Trail& trail : trails) fmt::print("{}\n", report::walk_text(trail, ant::walk(ant, trail), coloured));
  print_weights(ant);
}

void print_walks_as_json(const ant::Ant& ant, const std::vector<ant::Trail>& trails) {
  Json json;
  for (const ant::Trail& trail : trails) {
    const ant::Walk walk = ant::walk(ant, trail);
    std::string actions;
    for (const ant::Step& step : walk.steps) actions += "RLF."[static_cast<int>(step.action)];
    json["walks"].push_back({{"trail", trail.name}, {"score", walk.score}, {"actions", actions}});
  }
  fmt::print("{}\n", json_text(json));
}

void show_ant(const ShowArguments& arguments) {
  const std::filesystem::path file = best_file(arguments.ant, "best.json");
  const ant::Ant ant = ant::load_ant(file);
  const std::vector<ant::Trail> trails = arguments.trails.load_for(file);
  if (!arguments.svg.empty()) {
    if (std::error_code absent; std::filesystem::equivalent(arguments.svg, file, absent)) {
      throw InputError(fmt::format("--svg {} would overwrite the ant", arguments.svg));
    }
    require_writable(arguments.svg);
    write_file(arguments.svg, report::ant_svg(ant, trails));
  }
  arguments.output.json ? print_walks_as_json(ant, trails) : print_walks(ant, trails);
}

}  // namespace

void add_ant_show(Command parent) {
  Command command = parent.add("show", "Draw an ant's walk and its circuit",
                               "  evopulse ant show run/best.json\n"
                               "  evopulse ant show run/best.json --trail santa-fe --steps 400 --svg ant.svg");
  auto& arguments = command.state<ShowArguments>();
  command.required("ANT", arguments.ant, "A best.json from ant evolve, or its folder");
  arguments.trails.add_to(command);
  command.option("--svg", arguments.svg, "Also write the walk and the circuit as a picture", "FILE");
  arguments.output.add_to(command);
  command.runs([&arguments] { show_ant(arguments); });
}

}  // namespace evopulse::cli
