# The Python package. pyproject.toml builds it, and installs the component "python".
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(evopulse_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN evopulse ${sources})
set_target_properties(evopulse_python PROPERTIES OUTPUT_NAME _core)
evopulse_own_target(evopulse_python)
target_link_libraries(evopulse_python PRIVATE evopulse)
# Hidden, or our CUDA runtime could be mixed up with PyTorch's or JAX's.
target_link_options(evopulse_python PRIVATE LINKER:--exclude-libs,ALL)

if(NOT SKBUILD)
  return()
endif()

install(TARGETS evopulse_python evopulse_cli DESTINATION evopulse COMPONENT python)
install(FILES evopulse_command.py DESTINATION . COMPONENT python)

find_program(patchelf patchelf REQUIRED NO_CACHE)
install(CODE "set(patchelf \"${patchelf}\")
              set(module \"$<TARGET_FILE:evopulse_python>\")
              set(command \"$<TARGET_FILE:evopulse_cli>\")" COMPONENT python)
install(SCRIPT Bundle.cmake COMPONENT python)
