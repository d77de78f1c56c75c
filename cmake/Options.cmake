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
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
  if(EVOPULSE_WERROR)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                                             "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
  endif()
endfunction()

# Makes a text file available as a string literal: `constexpr std::string_view kText = \n#include "embedded/NAME"\n;`.
function(evopulse_embed file name)
  file(READ ${file} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(WRITE ${PROJECT_BINARY_DIR}/embedding "R\"evopulse(${text})evopulse\"\n")
  configure_file(${PROJECT_BINARY_DIR}/embedding ${PROJECT_BINARY_DIR}/generated/embedded/${name} COPYONLY)
endfunction()
