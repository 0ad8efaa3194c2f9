muster_library(supervisor chaos.c children.c display.c watchdog.c logs.c memory.c fork_servers.c spawn.c supervisor.c
               suspension.c symbols.c)
target_link_libraries(supervisor PUBLIC cli PRIVATE broker)
