cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(add_project LANGUAGES ASC CXX)

add_executable(add_demo op_host/add_main.asc)
target_compile_options(add_demo PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-2201>)
