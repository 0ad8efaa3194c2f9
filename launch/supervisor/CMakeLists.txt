muster_library(supervisor budgets.c chaos.c children.c display.c environment.c fork_servers.c frames.c growth.c logs.c memory.c
               nodes.c sandboxes.c spawn.c supervisor.c supervisor_parts.c suspension.c symbols.c watchdog.c)
target_link_libraries(supervisor PUBLIC cli PRIVATE broker)
