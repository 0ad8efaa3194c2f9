cmake_minimum_required(VERSION 3.18)
project(ball-game C)
find_package(Muster REQUIRED)

muster_world(ball-game DATA leagues rules scenarios studies)
muster_world_part(common)
muster_world_environment(common)
muster_world_role(player common)
muster_world_role(referee)

if(MUSTER_TESTS)
  add_subdirectory(tests)
endif()
