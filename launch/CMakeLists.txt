add_subdirectory(cli)
add_subdirectory(sandbox)
add_subdirectory(supervisor)

set(commands add change check clock debug diff export fork join keygen live logs main map new ontology query replay replay_agent run
             snapshot sniff view why)
list(TRANSFORM commands REPLACE "(.+)" "commands/\\1.c")
add_executable(muster ${commands})
target_link_libraries(muster PRIVATE broker supervisor table study_usage tournament_usage trace_diff viewer toolkit_map)
set_target_properties(muster PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS muster RUNTIME DESTINATION bin)

# The man page has the worlds' commands too. The folder's time changes when a world comes or goes.
file(GLOB declarations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/worlds/*/world.yaml)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/muster/worlds)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/muster.1 COMMAND muster --man > ${PROJECT_BINARY_DIR}/muster.1
                   DEPENDS muster ${declarations} ${PROJECT_BINARY_DIR}/share/muster/worlds)
add_custom_target(man_page ALL DEPENDS ${PROJECT_BINARY_DIR}/muster.1)
install(FILES ${PROJECT_BINARY_DIR}/muster.1 DESTINATION share/man/man1)
install(FILES completion.sh DESTINATION share/bash-completion/completions RENAME muster)

muster_share(templates templates)
