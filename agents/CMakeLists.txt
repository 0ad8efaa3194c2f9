platform_concepts(agenda_concepts agenda.yaml)

muster_library(agent_runtime agenda.c answer.c call_pool.c configuration.c contracts.c dealer.c fork_server.c gathering.c inbox.c lookup_table.c
               ontology_wait.c outside.c receipts.c requests.c results.c runtime.c secrets.c session.c tables.c timers.c topics.c turn.c)
target_link_libraries(agent_runtime PUBLIC ontology agenda_concepts PRIVATE outcome PkgConfig::ZMQ)

muster_library(agent_testing testing.c)
target_link_libraries(agent_testing PUBLIC agent_runtime PRIVATE outcome)
