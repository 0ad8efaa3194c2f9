muster_library(common_map astar.c draft.c graph.c grid.c map.c obj.c queries.c scanner.c surface.c)
target_link_libraries(common_map PUBLIC common)
