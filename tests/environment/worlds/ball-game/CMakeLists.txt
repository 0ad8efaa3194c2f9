muster_library(ball_game_ground ground.c)
target_link_libraries(ball_game_ground PUBLIC rehearsal literal world_ball_game role_ball_game_player
                                              role_ball_game_referee)

foreach(name IN ITEMS contests running setup world)
  muster_unit_test(${name} ball_game_ground)
endforeach()
