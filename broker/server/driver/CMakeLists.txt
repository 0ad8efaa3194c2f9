muster_library(server_driver curve.c intake.c proc.c replay_agent.c router.c serve.c)
target_link_libraries(server_driver PUBLIC broker_server PRIVATE PkgConfig::ZMQ)
