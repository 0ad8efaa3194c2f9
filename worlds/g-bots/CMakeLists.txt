cmake_minimum_required(VERSION 3.18)
project(g-bots C)
find_package(Muster REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

muster_world(g-bots DATA leagues networks scenarios)
muster_world_part(common/neural)
muster_world_part(common/gravity neural)
muster_world_part(common/bodies gravity)
muster_world_part(common/ballistics gravity)
muster_world_part(common bodies)
muster_world_environment(common)
muster_world_role(player common ballistics)
muster_world_role(referee)
muster_world_command(train ballistics)

target_link_libraries(g-bots-gravity PRIVATE PkgConfig::XXHASH)
# These let the loops be vectorised, and change no result.
target_compile_options(g-bots-neural PRIVATE -O3 -fno-math-errno -fno-trapping-math)

if(MUSTER_TESTS)
  add_subdirectory(tests)
endif()
