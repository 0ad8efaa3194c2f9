muster_library(g_bots_ballistics ballistics.c neural.c sighting.c simulate.c straight.c)
target_link_libraries(g_bots_ballistics PUBLIC common_gravity)
