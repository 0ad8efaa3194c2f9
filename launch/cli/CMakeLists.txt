platform_concepts(declaration_concepts declaration.yaml)

muster_library(cli allocation.c checkpoint_claim.c listener.c
               checksum.c client.c command.c csv.c declarations.c deployment.c ending.c interrupt.c keys.c manual.c
               prepared.c present.c programs.c room.c sandbox.c series.c shell.c table_file.c tap_client.c traces.c versions.c)
target_link_libraries(cli PUBLIC broker_link agent_runtime sniffer PRIVATE checkpoint_file world_contract table trace PkgConfig::CZMQ PkgConfig::ZMQ
                      PkgConfig::XXHASH)
target_link_libraries(cli PUBLIC declaration_concepts)
target_link_libraries(cli PRIVATE study_concepts league_concepts) # for the versions of their formats
