platform_concepts(spaces_concepts spaces.yaml)

muster_library(toolkit_spaces bucket.c grid.c network.c occupancy.c plane.c plane_search.c)
target_link_libraries(toolkit_spaces PUBLIC common spaces_concepts)
