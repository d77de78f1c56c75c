# Each folder's embed.cmake names the text files that its code includes.
file(GLOB_RECURSE embeddings CONFIGURE_DEPENDS embed.cmake)
foreach(embedding ${embeddings})
  include(${embedding})
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ant/*.cpp np/*.cpp io/*.cpp report/*.cpp run/*.cpp)
add_library(evopulse STATIC ${sources})
add_library(evopulse::evopulse ALIAS evopulse)
evopulse_own_target(evopulse)
# At -O2, GCC vectorises only loops of fixed length.
target_compile_options(evopulse PRIVATE $<$<CONFIG:Release>:-ftree-vectorize>)
target_include_directories(evopulse SYSTEM PRIVATE ${xxhash_INCLUDE_DIR} ${graphviz_INCLUDE_DIR})
target_link_libraries(evopulse PRIVATE ${graphviz_LIBRARIES})
target_link_libraries(evopulse PUBLIC evopulse_kernels PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp ${PROJECT_SOURCE_DIR}/bench/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main[a-z_]*\\.cpp$")
add_library(evopulse_commands STATIC ${command_sources})
evopulse_own_target(evopulse_commands)
target_link_libraries(evopulse_commands PUBLIC evopulse fmt::fmt
                      PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Parsing a command line takes no time, and optimising CLI11 takes long.
set_source_files_properties(cli/command.cpp PROPERTIES COMPILE_OPTIONS -Og)

function(evopulse_program target name main)
  add_executable(${target} ${main})
  evopulse_own_target(${target})
  target_link_libraries(${target} PRIVATE evopulse_commands ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

evopulse_program(evopulse_cli evopulse cli/main.cpp)

if(EVOPULSE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
  if(MPI_FOUND)
    evopulse_program(evopulse_mpi evopulse-mpi cli/main_mpi.cpp MPI::MPI_CXX)
  endif()
endif()
