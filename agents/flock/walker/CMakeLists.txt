muster_library(role_walker crisp.c fuzzy.c walker.c)
target_link_libraries(role_walker PUBLIC agent_runtime flock_rule_base)

muster_program(flock_walker flock/walker main.c)
target_link_libraries(flock_walker PRIVATE role_walker)
