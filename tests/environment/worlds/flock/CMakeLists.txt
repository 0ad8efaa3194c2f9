muster_library(flock_plaza plaza.c)
target_link_libraries(flock_plaza PUBLIC rehearsal world_flock)

foreach(name IN ITEMS metrics percepts placement scene setup state torus walking world)
  muster_unit_test(${name} flock_plaza)
endforeach()
