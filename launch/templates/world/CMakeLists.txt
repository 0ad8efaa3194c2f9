cmake_minimum_required(VERSION 3.18)
set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "")
project(my-project LANGUAGES C)
find_package(Muster REQUIRED)

muster_concepts(meadow meadow.yaml)

add_library(world MODULE world.c)
set_target_properties(world PROPERTIES PREFIX "")
target_link_libraries(world PRIVATE meadow Muster::headers)

# The program of a role has the role's name, and lies beside the plug-in.
add_executable(forager forager.c)
target_link_libraries(forager PRIVATE meadow Muster::agent)

# The same role as a module, which the engine library loads.
add_library(forager-module MODULE forager.c)
set_target_properties(forager-module PROPERTIES PREFIX "" OUTPUT_NAME forager)
target_link_libraries(forager-module PRIVATE meadow Muster::headers)

enable_testing()
add_test(NAME world COMMAND sh ${PROJECT_SOURCE_DIR}/test.sh $<TARGET_FILE:Muster::muster>
         ${PROJECT_SOURCE_DIR}/scenario.yaml $<TARGET_FILE:world>)
