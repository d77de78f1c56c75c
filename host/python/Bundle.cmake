# Run at installation: copies the shared libraries that `module` and `command` need into the package. The copies get
# names of their own, so that they never stand in for another package's copy in the same process, nor it for them.
set(package $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/evopulse)
file(GET_RUNTIME_DEPENDENCIES MODULES ${module} EXECUTABLES ${command} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+)\\.so")

function(patch)
  execute_process(COMMAND ${patchelf} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(MAKE_DIRECTORY ${package}/lib)
foreach(library ${libraries})
  cmake_path(GET library FILENAME name)
  string(REGEX REPLACE "^lib" "libevopulse-" own_name ${name})
  patch(--set-soname ${own_name} --output ${package}/lib/${own_name} ${library})
  list(APPEND renamings --replace-needed ${name} ${own_name})
  list(APPEND copies lib/${own_name})
endforeach()

cmake_path(GET module FILENAME module)
cmake_path(GET command FILENAME command)
foreach(binary ${module} ${command} ${copies})
  patch(${renamings} ${package}/${binary})
  patch(--set-rpath $ORIGIN/lib:$ORIGIN ${package}/${binary})
endforeach()
