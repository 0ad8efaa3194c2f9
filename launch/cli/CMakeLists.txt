muster_library(cli client.c command.c deployment.c keys.c present.c programs.c)
target_link_libraries(cli PUBLIC broker_link agent_runtime PRIVATE PkgConfig::CZMQ PkgConfig::ZMQ)
