if(NOT MUSTER_SANITIZE OR NOT CMAKE_C_COMPILER_ID MATCHES Clang)
  return()
endif()

# The only files that a target can read, whatever path its input names.
set(files ${CMAKE_CURRENT_BINARY_DIR}/files)
foreach(file IN ITEMS worlds/goal-game/maps/fort.obj worlds/goal-game/maps/yard.obj worlds/goal-game/tests/environment/islands.map
                      tests/fuzz/skirmish.yaml tests/fuzz/gossip.yaml worlds/billiards/scenarios/billiards.yaml)
  get_filename_component(name ${file} NAME)
  configure_file(${PROJECT_SOURCE_DIR}/${file} ${files}/${name} COPYONLY)
endforeach()

add_library(fuzz_harness OBJECT harness.c)
target_compile_definitions(fuzz_harness PRIVATE FUZZ_FILES="${files}")
target_link_libraries(fuzz_harness PUBLIC engine world_registry toolkit_map)
target_link_options(fuzz_harness INTERFACE LINKER:--wrap=file_read)

add_executable(fuzz_seeds seeds.c)
target_link_libraries(fuzz_seeds PRIVATE fuzz_harness trace_recorder)
add_custom_target(fuzzers DEPENDS fuzz_seeds)

foreach(name IN ITEMS frame map rules scenario snapshot trace weights)
  add_executable(fuzz_${name} ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
target_link_libraries(fuzz_trace PRIVATE viewer PkgConfig::ZSTD)
target_link_libraries(fuzz_weights PRIVATE g_bots_ballistics PkgConfig::XXHASH)
target_include_directories(fuzz_weights PRIVATE ..)
target_link_libraries(fuzz_rules PRIVATE ball_game_playbook)
