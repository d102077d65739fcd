cmake_minimum_required(VERSION 3.18)
project(app CXX)

find_package(rankwise 0.1 REQUIRED)
rankwise_add_library(img img.rw ${KERNELS})
rankwise_add_library(sound sound.rw ${KERNELS})

set_source_files_properties(app.c PROPERTIES LANGUAGE CXX)
add_executable(app app.c)
target_link_libraries(app PRIVATE img sound)
