cmake_minimum_required(VERSION 3.18)
project(billiards C)
find_package(Muster REQUIRED)

muster_world(billiards DATA scenarios)
muster_world_part(common/rolling)
muster_world_part(common rolling)
muster_world_environment(common)
muster_world_role(player common)
muster_world_role(referee common)

if(MUSTER_TESTS)
  add_subdirectory(tests)
endif()
