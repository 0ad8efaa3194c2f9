muster_library(toolkit_map astar.c draft.c graph.c grid.c map.c obj.c queries.c scanner.c surface.c terrain.c)
target_link_libraries(toolkit_map PUBLIC common)
