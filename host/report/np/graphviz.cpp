#include <gvc.h>
#include <gvplugin.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>

#include <evopulse/error.hpp>

#include "host/report/np/graphs.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

extern "C" gvplugin_library_t gvplugin_core_LTX_library;
extern "C" gvplugin_library_t gvplugin_dot_layout_LTX_library;

namespace evopulse::report {
namespace {

// With the plugins linked in, it looks for no others and loads no fonts.
GVC_t* graphviz() {
  static const std::array<lt_symlist_t, 3> plugins{
      {{"gvplugin_core_LTX_library", &gvplugin_core_LTX_library},
       {"gvplugin_dot_layout_LTX_library", &gvplugin_dot_layout_LTX_library},
       {nullptr, nullptr}}};
  static GVC_t* const context = gvContextPlugins(plugins.data(), 0);
  return context;
}

// gvRenderData would do, but the type of its length differs between releases.
std::string rendered(Agraph_t* graph) {
  char* data = nullptr;
  std::size_t size = 0;
  std::FILE* stream = open_memstream(&data, &size);
  if (stream == nullptr) throw std::bad_alloc();
  gvRender(graphviz(), graph, "svg", stream);
  std::fclose(stream);
  const std::unique_ptr<char, void (*)(void*)> owner(data, std::free);
  return {data, size};
}

}  // namespace

std::string svg_from_dot(const std::string& dot) {
  // Graphviz keeps its state in globals.
  static std::mutex turn;
  const std::scoped_lock lock(turn);
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler its_own_leaks;
#endif
  GVC_t* context = graphviz();
  agseterr(AGMAX);  // no warnings on the user's terminal
  const std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> graph(agmemread(dot.c_str()), agclose);
  if (!graph || gvLayout(context, graph.get(), "dot") != 0) throw Error("Graphviz could not lay out a program");
  const std::string svg = rendered(graph.get());
  gvFreeLayout(context, graph.get());
  const std::size_t start = svg.find("<svg");
  if (start == std::string::npos) throw Error("Graphviz could not draw a program");
  return svg.substr(start);
}

}  // namespace evopulse::report
