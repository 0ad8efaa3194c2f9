set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/muster/colony)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

_muster_generate_concepts(colony_concepts colony.yaml GENERATOR muster-concepts ROOT ${PROJECT_BINARY_DIR})
target_link_libraries(colony_concepts PUBLIC headers)

# A world's activation is in its table, so each has a plug-in: world.so, random.so and random-by-role.so.
foreach(activation IN ITEMS simultaneous random random-by-role)
  string(TOUPPER ${activation} constant)
  string(REPLACE - _ constant ${constant})
  string(REPLACE simultaneous world file ${activation})
  add_library(colony_${activation} MODULE world.c)
  set_target_properties(colony_${activation} PROPERTIES PREFIX "" OUTPUT_NAME ${file})
  target_compile_definitions(colony_${activation} PRIVATE COLONY_ACTIVATION=ACTIVATION_${constant})
  target_link_libraries(colony_${activation} PRIVATE colony_concepts)
endforeach()

testbed_role(cell cell.c colony_concepts)
testbed_role(spore cell.c colony_concepts)

add_library(colony_later MODULE later.c)
set_target_properties(colony_later PROPERTIES PREFIX "" OUTPUT_NAME later)
target_link_libraries(colony_later PRIVATE colony_concepts)
