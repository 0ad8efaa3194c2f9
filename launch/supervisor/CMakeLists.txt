muster_library(supervisor budgets.c chaos.c children.c display.c watchdog.c growth.c logs.c memory.c nodes.c fork_servers.c spawn.c supervisor.c
               sandboxes.c suspension.c symbols.c)
target_link_libraries(supervisor PUBLIC cli PRIVATE broker)
