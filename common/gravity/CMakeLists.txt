muster_library(common_gravity field.c flight.c networks.c scale.c)
target_link_libraries(common_gravity PUBLIC common common_neural PRIVATE PkgConfig::XXHASH)
