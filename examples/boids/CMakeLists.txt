cmake_minimum_required(VERSION 3.18)
project(boids C)
find_package(Muster REQUIRED)

muster_world(boids DATA scenarios)
muster_world_environment()
muster_world_role(bird)

if(MUSTER_TESTS)
  add_subdirectory(tests)
endif()
