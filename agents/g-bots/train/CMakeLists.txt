muster_library(g_bots_training aiming.c judge.c practice.c prediction.c report.c training.c)
target_link_libraries(g_bots_training PUBLIC g_bots_ballistics)

muster_program(g_bots_train g-bots-train main.c)
target_link_libraries(g_bots_train PRIVATE g_bots_training ontology_types)
