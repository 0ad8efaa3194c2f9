muster_concepts(g_bots_concepts g-bots.yaml USES core_concepts)

muster_library(g_bots_rules rules.c)
target_link_libraries(g_bots_rules PUBLIC g_bots_concepts common_bodies)
