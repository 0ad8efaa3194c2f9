muster_library(billiards_saloon saloon.c)
target_link_libraries(billiards_saloon PUBLIC rehearsal world_billiards role_billiards_player role_billiards_referee)

foreach(name IN ITEMS play scene setup state)
  muster_unit_test(${name} billiards_saloon)
endforeach()
