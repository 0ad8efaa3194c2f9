cmake_minimum_required(VERSION 3.18)
set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "")
project(my-project LANGUAGES C)
find_package(Muster REQUIRED)

muster_concepts(greetings greetings.yaml)
muster_concepts(mind mind.yaml USES agenda)

add_library(role STATIC role.c)
set_target_properties(role PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(role PUBLIC greetings mind)

# The program build/agent, and beside it the module that --in-process loads.
muster_agent(agent main.c USES role)

enable_testing()
add_executable(role_test role_test.c)
target_link_libraries(role_test PRIVATE role Muster::agent)
add_test(NAME role COMMAND role_test)
