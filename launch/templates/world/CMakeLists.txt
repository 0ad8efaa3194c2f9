cmake_minimum_required(VERSION 3.18)
set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "")
project(my-project LANGUAGES C)
find_package(Muster REQUIRED)

muster_concepts(meadow meadow.yaml)

add_library(world MODULE world.c)
set_target_properties(world PROPERTIES PREFIX "")
target_link_libraries(world PRIVATE meadow Muster::headers)

# A role's program and its module have the role's name, and lie beside the plug-in.
muster_agent(forager forager.c USES meadow)

enable_testing()
add_test(NAME world COMMAND sh ${PROJECT_SOURCE_DIR}/test.sh $<TARGET_FILE:Muster::muster>
         ${PROJECT_SOURCE_DIR}/scenario.yaml $<TARGET_FILE:world>)
