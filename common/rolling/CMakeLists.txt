muster_library(common_rolling shot.c table.c)
target_link_libraries(common_rolling PUBLIC common)
