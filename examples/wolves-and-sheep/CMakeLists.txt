cmake_minimum_required(VERSION 3.18)
project(wolves-and-sheep C)
find_package(Muster REQUIRED)

muster_world(wolves-and-sheep DATA scenarios)
muster_world_part(common)
muster_world_environment()
muster_world_role(sheep common)
muster_world_role(wolf common)

if(MUSTER_TESTS)
  add_subdirectory(tests)
endif()
