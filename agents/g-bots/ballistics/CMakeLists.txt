muster_library(g_bots_ballistics ballistics.c simulate.c straight.c)
target_link_libraries(g_bots_ballistics PUBLIC common_gravity)
