muster_library(supervisor chaos.c children.c display.c janitor.c logs.c nurseries.c spawn.c supervisor.c
               suspension.c symbols.c)
target_link_libraries(supervisor PUBLIC cli PRIVATE broker)
