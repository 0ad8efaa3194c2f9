muster_concepts(flock_state flock-state.yaml USES flock_concepts)

muster_library(world_flock metrics.c percepts.c placement.c scene.c setup.c state.c torus.c walking.c world.c)
target_link_libraries(world_flock PUBLIC world_contract flock_rule_base flock_state)
