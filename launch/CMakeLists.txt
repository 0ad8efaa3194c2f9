add_subdirectory(cli)
add_subdirectory(supervisor)
add_subdirectory(study)

add_executable(muster commands/add.c commands/change.c commands/check.c commands/clock.c commands/debug.c commands/join.c
               commands/keygen.c commands/live.c commands/logs.c commands/look.c commands/main.c commands/map.c
               commands/ontology.c commands/replay.c commands/run.c commands/sniff.c commands/study.c
               commands/train.c commands/view.c commands/why.c commands/new.c commands/solo.c)
target_link_libraries(muster PRIVATE supervisor study_usage viewer common_map)
set_target_properties(muster PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS muster RUNTIME DESTINATION bin)

add_custom_command(TARGET muster POST_BUILD COMMAND muster --man > ${PROJECT_BINARY_DIR}/muster.1)
install(FILES ${PROJECT_BINARY_DIR}/muster.1 DESTINATION share/man/man1)
install(FILES completion.sh DESTINATION share/bash-completion/completions RENAME muster)

foreach(folder IN ITEMS scenarios studies maps rules networks templates)
  muster_share(${folder} ${folder})
endforeach()
