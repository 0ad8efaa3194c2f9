cmake_minimum_required(VERSION 3.18)
project(goal-game C)
find_package(Muster REQUIRED)

muster_world(goal-game DATA maps scenarios studies)
muster_world_environment()
muster_world_role(medic)
muster_world_role(soldier)
muster_world_role(spawn)

if(MUSTER_TESTS)
  add_subdirectory(tests)
endif()
