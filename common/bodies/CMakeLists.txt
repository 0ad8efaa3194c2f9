muster_library(common_bodies contact.c space.c support.c sweep.c)
target_link_libraries(common_bodies PUBLIC common common_gravity)
