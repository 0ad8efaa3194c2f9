muster_concepts(empty_concepts empty.yaml)

muster_library(world_empty world.c)
target_link_libraries(world_empty PUBLIC world_contract empty_concepts)
