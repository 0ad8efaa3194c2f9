platform_concepts(journal_concepts journal.yaml USES scenario_concepts fault_concepts)

muster_library(checkpoint_file checkpoint_file.c records.c)
target_link_libraries(checkpoint_file PUBLIC broker journal_concepts PRIVATE PkgConfig::XXHASH)

muster_library(broker_server agent_socket.c answers.c blame.c call_dispatch.c changes.c checkpoint.c confinement.c control.c deadlines.c dispatch.c
               hosts.c journal.c mark.c observer.c placement.c processes.c receipts.c recheck.c run.c scheduler.c server.c session.c
               sessions.c tap.c tracing.c transport.c turn.c verify.c views.c)
target_link_libraries(broker_server PUBLIC broker broker_link checkpoint_file sniffer trace_recorder
                      PRIVATE PkgConfig::XXHASH)

add_subdirectory(driver)
