add_executable(through_cpp through_cpp.cpp)
evopulse_own_target(through_cpp)
target_link_libraries(through_cpp PRIVATE evopulse)
set_target_properties(through_cpp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
