muster_library(supervisor chaos.c children.c display.c janitor.c logs.c spawn.c supervisor.c)
target_link_libraries(supervisor PUBLIC cli)
