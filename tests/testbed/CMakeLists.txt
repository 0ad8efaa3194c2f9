# The build tree gets this world beside the shipped ones, so that tests can run it by name. It is not installed.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/muster/testbed)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

_muster_generate_concepts(testbed_concepts testbed.yaml GENERATOR muster-concepts ROOT ${PROJECT_BINARY_DIR})
target_link_libraries(testbed_concepts PUBLIC headers)
# As in a user's project, the agenda's types are the library's. A module must not bring a second copy of them.
_muster_generate_concepts(testbed_memories memories.yaml GENERATOR muster-concepts ROOT ${PROJECT_BINARY_DIR}
                          INPUTS ${PROJECT_SOURCE_DIR}/agents/agenda.yaml)
target_link_libraries(testbed_memories PUBLIC headers)

add_library(testbed MODULE world.c)
set_target_properties(testbed PROPERTIES PREFIX "" OUTPUT_NAME world)
target_link_libraries(testbed PRIVATE testbed_concepts)

# A role's program and its module.
function(testbed_role role source)
  add_executable(testbed_${role} ${source})
  target_link_libraries(testbed_${role} PRIVATE libmuster ${ARGN})
  add_library(testbed_${role}_module MODULE ${source})
  target_link_libraries(testbed_${role}_module PRIVATE ${ARGN})
  set_target_properties(testbed_${role} testbed_${role}_module PROPERTIES PREFIX "" OUTPUT_NAME ${role})
endfunction()

testbed_role(runner runner.c testbed_concepts testbed_memories)
testbed_role(steward steward.c testbed_concepts testbed_memories)

_muster_generate_concepts(asker_concepts asker.yaml GENERATOR muster-concepts ROOT ${PROJECT_BINARY_DIR}
                          INPUTS ${PROJECT_SOURCE_DIR}/agents/agenda.yaml)
target_link_libraries(asker_concepts PUBLIC headers)
testbed_role(asker asker.c asker_concepts)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/muster/scenarios)
file(GLOB scenarios RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} scenarios/*.yaml)
foreach(file IN LISTS scenarios)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${PROJECT_BINARY_DIR}/share/muster/${file} SYMBOLIC)
endforeach()
