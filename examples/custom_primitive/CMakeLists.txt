cmake_minimum_required(VERSION 3.25)
project(custom_primitive LANGUAGES CXX)

find_package(evopulse 0.1 REQUIRED)
evopulse_add_primitives(rough FILES roughness.inc COMMAND evopulse-rough)

add_executable(train_rough main.cpp)
target_link_libraries(train_rough PRIVATE rough)
