muster_concepts(g_bots_state g-bots-state.yaml USES g_bots_concepts)

muster_library(world_g_bots actuators.c episode.c metrics.c pads.c percept.c places.c play.c scene.c scenery.c setup.c
               state.c umpiring.c world.c)
target_link_libraries(world_g_bots PUBLIC world_contract g_bots_rules g_bots_state)
