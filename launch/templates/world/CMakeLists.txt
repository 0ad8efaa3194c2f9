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

enable_testing()
add_test(NAME world COMMAND sh ${PROJECT_SOURCE_DIR}/test.sh $<TARGET_FILE:Muster::muster>
         ${PROJECT_SOURCE_DIR}/scenario.yaml $<TARGET_FILE:world>)
