muster_library(g_bots_yard yard.c)
target_link_libraries(g_bots_yard PUBLIC rehearsal world_g_bots role_g_bots_player role_g_bots_referee)

foreach(name IN ITEMS actuators play scene setup state)
  muster_unit_test(${name} g_bots_yard)
endforeach()
