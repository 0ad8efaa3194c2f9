muster_library(agent_runtime agent.c answer.c dealer.c session.c)
target_link_libraries(agent_runtime PUBLIC ontology PRIVATE PkgConfig::ZMQ)
