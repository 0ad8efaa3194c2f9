cmake_minimum_required(VERSION 3.18)
project(flock C)
find_package(Muster REQUIRED)

muster_world(flock DATA scenarios studies)
muster_world_part(common/fuzzy)
muster_world_part(common fuzzy)
muster_world_environment(common)
muster_world_role(walker common)

if(MUSTER_TESTS)
  add_subdirectory(tests)
endif()
