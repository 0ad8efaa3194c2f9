add_subdirectory(cli)
add_subdirectory(supervisor)

add_executable(muster commands/change.c commands/check.c commands/clock.c commands/debug.c commands/join.c
               commands/keygen.c commands/live.c commands/logs.c commands/look.c commands/main.c commands/map.c
               commands/ontology.c commands/replay.c commands/run.c commands/sniff.c commands/train.c commands/view.c commands/why.c)
target_link_libraries(muster PRIVATE supervisor viewer common_map)
set_target_properties(muster PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/muster)
foreach(folder IN ITEMS scenarios maps rules networks)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/muster/${folder} SYMBOLIC)
endforeach()
