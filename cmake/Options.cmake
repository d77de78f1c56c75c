# The flags that keep results bit-identical: no fused multiply-adds, on the host or the device.
function(evopulse_exact_arithmetic target)
  target_compile_options(
    ${target}
    PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno>"
            "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-ffp-contract=off>"
            # A host function called from a kernel is only a warning, and the kernel then compiles to nothing.
            "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=cross-execution-space-call>")
endfunction()

# For every target of the project itself.
function(evopulse_own_target target)
  evopulse_exact_arithmetic(${target})
  evopulse_group_by_folder(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>>")
  if(EVOPULSE_WERROR)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                                             "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
  endif()
endfunction()

# With EVOPULSE_UNITY, a folder is compiled as one file: most of the time goes on library headers. A file that
# Highway includes again for each SIMD target stays alone, as does one with flags of its own.
function(evopulse_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${EVOPULSE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    file(STRINGS ${source} reincluded REGEX "HWY_TARGET_INCLUDE|CATCH_CONFIG_MAIN")
    if(NOT reincluded)
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# Makes a text file available as a string literal: `constexpr std::string_view kText = \n#include "embedded/NAME"\n;`.
function(evopulse_embed file name)
  file(READ ${file} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(WRITE ${PROJECT_BINARY_DIR}/embedding "R\"evopulse(${text})evopulse\"\n")
  configure_file(${PROJECT_BINARY_DIR}/embedding ${PROJECT_BINARY_DIR}/generated/embedded/${name} COPYONLY)
endfunction()
