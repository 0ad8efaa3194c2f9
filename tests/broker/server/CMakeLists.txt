muster_unit_test(journal broker_server)
muster_unit_test(records checkpoint_file)

platform_concepts(chatter_concepts fake/chatter.yaml USES agenda_concepts)
add_library(fake_deployment STATIC fake/calls.c fake/chatter.c fake/client.c fake/deployment.c fake/disk.c fake/environment.c
            fake/loader.c fake/network.c fake/process.c fake/supervisor.c fake/timeline.c)
target_link_libraries(fake_deployment PUBLIC broker_server engine agent_runtime chatter_concepts)
target_link_options(fake_deployment INTERFACE LINKER:--wrap=write,--wrap=rename,--wrap=ftruncate) # see fake/disk.h

add_library(server_harness STATIC harness.c)
target_link_libraries(server_harness PUBLIC literal fake_deployment)
foreach(name IN ITEMS calls crashes deadlines hidden_state protocol recovery shared_process)
  muster_unit_test(${name} server_harness)
endforeach()

add_executable(fault-simulation simulation/disturber.c simulation/main.c simulation/reference.c simulation/schedule.c
               simulation/user.c simulation/verdict.c)
target_link_libraries(fault-simulation PRIVATE fake_deployment)
if(MUSTER_SANITIZE)
  add_test(NAME broker/server/simulation COMMAND fault-simulation 1 300)
else()
  add_test(NAME broker/server/simulation COMMAND fault-simulation 1 1000)
endif()
