muster_library(common_gravity field.c flight.c scale.c)
target_link_libraries(common_gravity PUBLIC common)
