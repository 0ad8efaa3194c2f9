muster_library(goal_game_drill drill.c)
target_link_libraries(goal_game_drill PUBLIC rehearsal world_goal_game)

foreach(name IN ITEMS audit bodies care combat goals percepts revival scene scenery setup sight state world)
  muster_unit_test(${name} goal_game_drill)
endforeach()
