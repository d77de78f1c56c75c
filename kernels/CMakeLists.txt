file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(evopulse_kernels STATIC ${sources})
evopulse_own_target(evopulse_kernels)
# A build with its own primitives replaces this object.
set_source_files_properties(np/functions.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(evopulse_kernels PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O3>)
target_compile_features(evopulse_kernels PUBLIC cxx_std_20)
target_include_directories(evopulse_kernels PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(evopulse_kernels SYSTEM PUBLIC $<BUILD_INTERFACE:${random123_INCLUDE_DIR}>)
target_link_libraries(evopulse_kernels PRIVATE fmt::fmt hwy::hwy TBB::tbb Threads::Threads)

if(EVOPULSE_HAVE_CUDA)
  file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS *.cu)
  target_sources(evopulse_kernels PRIVATE ${cuda_sources})
  # Static, so that one binary starts with or without a driver.
  target_link_libraries(evopulse_kernels PRIVATE CUDA::cudart_static)
  set_target_properties(evopulse_kernels PROPERTIES CUDA_RUNTIME_LIBRARY None)
endif()
