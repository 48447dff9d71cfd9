# A project that knows nothing of the toolkit's build, and needs no ROCm.
cmake_minimum_required(VERSION 3.21)
project(Bare LANGUAGES CXX HIP)
add_compile_options(-Wall -Werror -Wno-error=unused-command-line-argument)
add_executable(app main.cpp sum.hip weigh.hip)
target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>)
target_link_options(app PRIVATE -fgpu-rdc)
add_library(alone SHARED sum.hip)
target_compile_definitions(alone PRIVATE ALONE)
