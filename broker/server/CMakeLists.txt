platform_concepts(journal_concepts journal.yaml USES scenario_concepts)

muster_library(broker_server answers.c blame.c comparison.c control.c dispatch.c farewell.c gate.c hosts.c intake.c
               journal.c keeper.c loop.c newcomers.c outside.c patrol.c process.c recheck.c recovery.c router.c seats.c
               server.c sessions.c shared.c solo.c tap.c verify.c views.c witness.c)
target_link_libraries(broker_server PUBLIC broker broker_link journal_concepts sniffer trace_recorder PkgConfig::ZMQ
                      PRIVATE PkgConfig::XXHASH)
