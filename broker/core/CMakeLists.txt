platform_concepts(scenario_concepts scenario.yaml)
platform_concepts(scene_concepts scene.yaml)
platform_concepts(fault_concepts fault.yaml)
platform_concepts(listing_concepts listing.yaml)
platform_concepts(state_concepts state.yaml USES fault_concepts)

muster_library(broker activation.c addresses.c broker.c call_queue.c calls.c directory.c done.c drafts.c entries.c envelope.c events.c faults.c
               groups.c history.c learners.c mailbox.c match.c open_call.c outbox.c outside.c partitions.c percepts.c plan.c pool.c population.c portable.c post.c radio.c receipt.c roster.c rounds.c
               services.c shares.c snapshot.c stage.c state_load.c state_save.c timers.c turns.c)
target_link_libraries(broker PUBLIC common_stored ontology outcome listing_concepts scenario_concepts scene_concepts state_concepts PRIVATE PkgConfig::XXHASH)
