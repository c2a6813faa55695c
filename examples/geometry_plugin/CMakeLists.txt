cmake_minimum_required(VERSION 3.16)
project(geometry C)

find_package(noderef 0.1 REQUIRED)
add_library(geometry MODULE geometry.c)
target_link_libraries(geometry PRIVATE noderef::c)
