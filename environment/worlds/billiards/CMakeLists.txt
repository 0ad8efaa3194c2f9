muster_concepts(billiards_state billiards-state.yaml USES billiards_concepts)

muster_library(world_billiards controls.c metrics.c play.c scene.c setup.c state.c umpiring.c world.c)
target_link_libraries(world_billiards PUBLIC world_contract billiards_rulebook billiards_state)
