muster_concepts(flock_concepts flock.yaml USES core_concepts)

muster_library(flock_rule_base rule_base.c)
target_link_libraries(flock_rule_base PUBLIC flock_concepts common_fuzzy)
