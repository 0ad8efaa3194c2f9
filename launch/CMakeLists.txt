add_subdirectory(cli)
add_subdirectory(supervisor)

set(commands add change check clock debug join keygen live logs look main map new ontology replay run snapshot sniff solo
             study train view why)
list(TRANSFORM commands REPLACE "(.+)" "commands/\\1.c")
add_executable(muster ${commands})
target_link_libraries(muster PRIVATE broker supervisor study_usage viewer toolkit_map)
set_target_properties(muster PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS muster RUNTIME DESTINATION bin)

add_custom_command(TARGET muster POST_BUILD COMMAND muster --man > ${PROJECT_BINARY_DIR}/muster.1)
install(FILES ${PROJECT_BINARY_DIR}/muster.1 DESTINATION share/man/man1)
install(FILES completion.sh DESTINATION share/bash-completion/completions RENAME muster)

muster_share(templates templates)
