cmake_minimum_required(VERSION 3.16)
project(calc CXX)

find_package(noderef 0.1 REQUIRED)
add_library(calc MODULE calc.cc)
target_link_libraries(calc PRIVATE noderef::noderef)
set_target_properties(calc PROPERTIES CXX_VISIBILITY_PRESET hidden)
