# A project that knows nothing of the toolkit's build.
cmake_minimum_required(VERSION 3.21)
project(Tiles LANGUAGES CXX HIP)
set(CMAKE_HIP_STANDARD 17)
add_executable(app main.cpp tiles.hip)
