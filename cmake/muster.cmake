# The source root is on no include path. A library publishes its own folder alone, through a link in the build
# tree, so `#include "broker/post.h"` compiles only in a target that links the broker.
function(muster_library target)
  add_library(${target} STATIC ${ARGN})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  get_filename_component(parent ${root}/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${root})
endfunction()

# A program that `muster` starts. It lands in libexec/muster/<place>.
function(muster_program target place)
  add_executable(${target} ${ARGN})
  get_filename_component(folder ${PROJECT_BINARY_DIR}/libexec/muster/${place} DIRECTORY)
  get_filename_component(name ${place} NAME)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder} OUTPUT_NAME ${name})
  file(RELATIVE_PATH folder ${PROJECT_BINARY_DIR} ${folder})
  install(TARGETS ${target} RUNTIME DESTINATION ${folder})
endfunction()

# A folder that `muster` finds at share/muster/<place>. The build tree links to it, so an edit needs no build.
function(muster_share folder place)
  get_filename_component(parent ${PROJECT_BINARY_DIR}/share/muster/${place} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/muster/${place} SYMBOLIC)
  install(DIRECTORY ${folder}/ DESTINATION share/muster/${place} PATTERN __pycache__ EXCLUDE)
endfunction()

# Turns an ontology file into the library `target`, whose header is "concepts/<file's stem>.h".
# USES names the earlier targets whose concepts the file refers to.
function(muster_concepts target file)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  get_filename_component(stem ${file} NAME_WE)
  get_filename_component(file ${file} ABSOLUTE)
  set(root ${PROJECT_BINARY_DIR}/generated/${target})
  set(inputs)
  foreach(used IN LISTS ARG_USES)
    get_target_property(used_inputs ${used} ONTOLOGY_FILES)
    list(APPEND inputs ${used_inputs})
  endforeach()
  list(APPEND inputs ${file})
  list(REMOVE_DUPLICATES inputs)
  file(MAKE_DIRECTORY ${root}/concepts)
  add_custom_command(
    OUTPUT ${root}/concepts/${stem}.h ${root}/concepts/${stem}.c
    COMMAND muster-concepts ${root}/concepts ${inputs}
    DEPENDS muster-concepts ${inputs})
  add_library(${target} STATIC ${root}/concepts/${stem}.c)
  set_target_properties(${target} PROPERTIES ONTOLOGY_FILES "${inputs}")
  target_include_directories(${target} PUBLIC ${root})
  target_link_libraries(${target} PUBLIC ontology_types ${ARG_USES})
endfunction()
