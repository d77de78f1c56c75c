# Each library comes from the system if it is there, and otherwise from a pinned release.
include(FetchContent)

function(evopulse_fetch name repository tag)
  message(STATUS "evopulse: ${name} is not installed; fetching ${tag}")
  FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON
                               SYSTEM ${ARGN})
  FetchContent_MakeAvailable(${name})
  set(${name}_SOURCE_DIR ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

macro(evopulse_package package repository tag)
  find_package(${package} ${ARGN} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    evopulse_fetch(${package} ${repository} ${tag})
  endif()
endmacro()

# A library that is only headers and has no CMake package. Sets NAME_INCLUDE_DIR.
macro(evopulse_headers name header repository tag folder)
  find_path(${name}_INCLUDE_DIR ${header})
  if(NOT ${name}_INCLUDE_DIR)
    evopulse_fetch(${name} ${repository} ${tag} SOURCE_SUBDIR headers-only)
    set(${name}_INCLUDE_DIR ${${name}_SOURCE_DIR}/${folder})
  endif()
endmacro()

foreach(extra HWY_ENABLE_TESTS HWY_ENABLE_EXAMPLES HWY_ENABLE_CONTRIB TBB_TEST TBB_STRICT TBBMALLOC_BUILD)
  set(${extra} OFF)
endforeach()
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)

find_package(Threads REQUIRED)
evopulse_package(fmt fmtlib/fmt 10.2.1 8)
evopulse_package(hwy google/highway 1.2.0 1)
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()
evopulse_package(TBB uxlfoundation/oneTBB v2021.13.0 2021)
evopulse_package(nlohmann_json nlohmann/json v3.11.3 3.10)
evopulse_package(CLI11 CLIUtils/CLI11 v2.4.2 2)
evopulse_headers(random123 Random123/philox.h DEShawResearch/random123 v1.14.0 include)
evopulse_headers(xxhash xxhash.h Cyan4973/xxHash v0.8.2 .)

# Reports carry their own copy of Chart.js.
find_file(chartjs_SCRIPT chart.min.js PATHS /usr/share PATH_SUFFIXES javascript/chart.js)
if(chartjs_SCRIPT)
  file(STRINGS ${chartjs_SCRIPT} chartjs_BANNER LIMIT_INPUT 200 REGEX "Chart\\.js v3\\.")
endif()
if(NOT chartjs_BANNER)
  message(STATUS "evopulse: Chart.js 3 is not installed; fetching v3.9.1")
  FetchContent_Declare(chartjs URL https://github.com/chartjs/Chart.js/releases/download/v3.9.1/chart.js-3.9.1.tgz
                       URL_HASH SHA256=111e0751796f087a51e94dfed910ccfb1278fd30e584a6e48514dba9ae7e72c6)
  FetchContent_MakeAvailable(chartjs)
  set(chartjs_SCRIPT ${chartjs_SOURCE_DIR}/dist/chart.min.js)
endif()

# Graphviz lays out programs. Its two plugins are linked, so that no program, configuration or font is needed to run.
find_path(graphviz_INCLUDE_DIR gvc.h PATH_SUFFIXES graphviz)
if(NOT graphviz_INCLUDE_DIR)
  message(FATAL_ERROR "Graphviz is missing: install libgraphviz-dev (Debian, Ubuntu) or graphviz (conda-forge, Homebrew)")
endif()
foreach(part gvplugin_core gvplugin_dot_layout gvc cgraph)
  find_library(graphviz_${part} ${part} PATH_SUFFIXES graphviz REQUIRED)
  list(APPEND graphviz_LIBRARIES ${graphviz_${part}})
endforeach()
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

if(EVOPULSE_TESTS)
  evopulse_package(Catch2 catchorg/Catch2 v3.7.1)
endif()
