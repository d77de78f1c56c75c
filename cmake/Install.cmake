# `cmake --install`: the command, and the package that find_package(evopulse) loads.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS evopulse_cli)
if(TARGET evopulse_mpi)
  install(TARGETS evopulse_mpi OPTIONAL)
endif()

# The libraries are static, so their users must be able to find what they link.
foreach(dependency fmt hwy TBB)
  if(NOT ${dependency}_FOUND)
    message(STATUS "evopulse: the CMake package will not be installed, as ${dependency} is not")
    return()
  endif()
endforeach()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/evopulse)
set(source_dir ${CMAKE_INSTALL_DATADIR}/evopulse)

set_target_properties(evopulse_kernels PROPERTIES EXPORT_NAME kernels)
set_target_properties(evopulse_commands PROPERTIES EXPORT_NAME commands)
install(TARGETS evopulse evopulse_kernels evopulse_commands EXPORT evopulse
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT evopulse NAMESPACE evopulse:: FILE evopulse-targets.cmake DESTINATION ${package_dir})
install(DIRECTORY include/ TYPE INCLUDE)

# What evopulse_add_primitives compiles.
install(DIRECTORY kernels DESTINATION ${source_dir} PATTERN CMakeLists.txt EXCLUDE)
install(FILES host/cli/main.cpp host/cli/program.hpp DESTINATION ${source_dir}/host/cli)
install(FILES ${PROJECT_BINARY_DIR}/generated/evopulse_build.hpp DESTINATION ${source_dir})

configure_package_config_file(cmake/evopulse-config.cmake.in package/evopulse-config.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS source_dir)
write_basic_package_version_file(package/evopulse-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/evopulse-config.cmake
              ${PROJECT_BINARY_DIR}/package/evopulse-config-version.cmake
              cmake/Cuda.cmake cmake/Options.cmake cmake/Primitives.cmake
        DESTINATION ${package_dir})
