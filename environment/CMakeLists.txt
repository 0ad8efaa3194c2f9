muster_library(world_contract drawing.c drawing_spaces.c world.c)
target_link_libraries(world_contract PUBLIC broker PRIVATE toolkit_spaces)

muster_library(engine add.c calls.c engine.c engine_changes.c event_values.c flags.c following.c fork.c globals.c lane.c
               language.c library.c lookup.c model.c obstacles.c open.c override.c player.c players.c plugin.c
               programs.c readings.c recording.c resumption.c scenario.c step.c stored.c
               learning/arrays.c learning/batch.c learning/episode.c learning/readings.c learning/role.c)
target_link_libraries(engine PUBLIC world_contract agent_runtime checkpoint_file PRIVATE table trace_recorder ${CMAKE_DL_LIBS})

muster_library(environment_jobs in_process.c jobs.c prepare.c turn_watch.c)
target_link_libraries(environment_jobs PUBLIC engine PRIVATE server_driver)

muster_program(environment environment main.c)
target_link_libraries(environment PRIVATE environment_jobs)

# The same jobs, for the Python that hosts a model.
add_library(environment_module MODULE $<TARGET_OBJECTS:environment_jobs>)
target_link_libraries(environment_module PRIVATE environment_jobs)
target_link_options(environment_module PRIVATE LINKER:-Bsymbolic)
set_target_properties(environment_module PROPERTIES PREFIX "" OUTPUT_NAME environment
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/muster)
install(TARGETS environment_module LIBRARY DESTINATION libexec/muster)
