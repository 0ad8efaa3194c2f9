# Muster's own build and its installed package both use this.
#
# Runs GENERATOR on an ontology file, after the files INPUTS and those of the earlier targets USES, and compiles the
# result as the library `target`, whose header is "concepts/<file's stem>.h".
function(_muster_generate_concepts target file)
  cmake_parse_arguments(ARG "" "GENERATOR;ROOT" "INPUTS;USES" ${ARGN})
  get_filename_component(stem "${file}" NAME_WE)
  get_filename_component(file "${file}" ABSOLUTE)
  set(inputs ${ARG_INPUTS})
  foreach(used IN LISTS ARG_USES)
    get_target_property(used_inputs ${used} ONTOLOGY_FILES)
    list(APPEND inputs ${used_inputs})
  endforeach()
  list(APPEND inputs "${file}")
  list(REMOVE_DUPLICATES inputs)
  set(root "${ARG_ROOT}/generated/${target}")
  file(MAKE_DIRECTORY "${root}/concepts")
  add_custom_command(
    OUTPUT "${root}/concepts/${stem}.h" "${root}/concepts/${stem}.c"
    COMMAND "${ARG_GENERATOR}" "${root}/concepts" ${inputs}
    DEPENDS "${ARG_GENERATOR}" ${inputs}
    VERBATIM)
  add_library(${target} STATIC "${root}/concepts/${stem}.c")
  set_target_properties(${target} PROPERTIES ONTOLOGY_FILES "${inputs}" POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PUBLIC "${root}")
  target_link_libraries(${target} PUBLIC ${ARG_USES})
endfunction()
