foreach(name IN ITEMS auction desires soldier walking)
  muster_unit_test(${name} goal_game_drill role_medic role_soldier role_spawn)
endforeach()
