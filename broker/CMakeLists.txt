muster_concepts(scenario_concepts scenario.yaml)
muster_concepts(scene_concepts scene.yaml)
muster_concepts(fault_concepts fault.yaml)
muster_concepts(state_concepts state.yaml USES fault_concepts)

muster_library(broker broker.c cast.c diary.c directory.c events.c faults.c mailbox.c plan.c portable.c post.c radio.c
               rounds.c services.c snapshot.c stage.c state.c turns.c)
target_link_libraries(broker PUBLIC common_stored ontology scenario_concepts scene_concepts state_concepts PRIVATE PkgConfig::XXHASH)

add_subdirectory(link)
add_subdirectory(server)
add_subdirectory(sniffer)
add_subdirectory(trace)
