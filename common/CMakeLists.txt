muster_library(common alloc.c arena.c buffer.c difference.c file.c problem.c random.c text.c token.c value.c yaml.c)
target_link_libraries(common PUBLIC m PRIVATE PkgConfig::YAML)
add_subdirectory(map)
