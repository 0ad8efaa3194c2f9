# What find_package(Muster) gives:
#
#   Muster::agent     the agent library
#   Muster::headers   the headers and compiler flags alone, which is all that a world's plug-in links
#   Muster::muster    the command
#   muster_agent(NAME SOURCE... [USES TARGET...])
#   muster_concepts(TARGET FILE.yaml|MODEL.py [USES NAME...])
#   muster_world(NAME) and the other functions of world.cmake
#
# Every path is found from this file, so the install can be moved.
get_filename_component(Muster_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(Muster_PREFIX "${Muster_PREFIX}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY MUSTER_PREFIX "${Muster_PREFIX}")
include("${CMAKE_CURRENT_LIST_DIR}/concepts.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/world.cmake")

if(NOT TARGET Muster::agent)
  # Fused multiply-add, or a char whose sign is the architecture's, would make a run's digest depend on the processor.
  add_library(Muster::headers INTERFACE IMPORTED)
  set_target_properties(Muster::headers PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${Muster_PREFIX}/include;${Muster_PREFIX}/include/muster/generated"
    INTERFACE_COMPILE_DEFINITIONS _GNU_SOURCE
    INTERFACE_COMPILE_OPTIONS "-ffp-contract=off;-fsigned-char"
    INTERFACE_LINK_LIBRARIES m)

  add_library(Muster::agent SHARED IMPORTED)
  set_target_properties(Muster::agent PROPERTIES
    IMPORTED_LOCATION "${Muster_PREFIX}/lib/libmuster.so.0"
    INTERFACE_LINK_LIBRARIES Muster::headers)

  add_executable(Muster::muster IMPORTED)
  set_target_properties(Muster::muster PROPERTIES IMPORTED_LOCATION "${Muster_PREFIX}/bin/muster")

  add_executable(Muster::concepts IMPORTED)
  set_target_properties(Muster::concepts PROPERTIES IMPORTED_LOCATION "${Muster_PREFIX}/libexec/muster/concepts")
endif()

# Writes a model's ontology file, and sets `result` to its path. Every build asks the model again, since its concepts
# may come from any file that it imports.
function(_muster_model_ontology target model result)
  get_filename_component(model "${model}" ABSOLUTE)
  get_filename_component(stem "${model}" NAME_WE)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/generated/${target}")
  add_custom_target(${target}-ontology
    COMMAND Muster::muster ontology --scenario "${model}" --yaml > "${folder}/${stem}.new"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${folder}/${stem}.new" "${folder}/${stem}.yaml"
    BYPRODUCTS "${folder}/${stem}.yaml"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  set(${result} "${folder}/${stem}.yaml" PARENT_SCOPE)
endfunction()

# Turns an ontology file or a model into the library `target`, whose header is "concepts/<file's stem>.h". The core
# concepts are always there. USES names what else the file refers to: an earlier target, a shipped world, "agenda" or
# "spaces".
function(muster_concepts target file)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  get_property(prefix GLOBAL PROPERTY MUSTER_PREFIX)
  set(shipped "${prefix}/share/muster/ontology")
  set(inputs "${shipped}/core.yaml")
  set(targets)
  foreach(used IN LISTS ARG_USES)
    if(used MATCHES "^(agenda|spaces)$")
      list(APPEND inputs "${shipped}/${used}.yaml")
    elseif(TARGET muster-${used} OR EXISTS "${shipped}/${used}.yaml")
      muster_world_concepts(${used})
      list(APPEND targets muster-${used})
    elseif(TARGET ${used})
      list(APPEND targets ${used})
    else()
      message(FATAL_ERROR "muster_concepts: \"${used}\" is no earlier target and no ontology in ${shipped}")
    endif()
  endforeach()
  if(file MATCHES "\\.[pP][yY]$")
    _muster_model_ontology(${target} "${file}" file)
  endif()
  _muster_generate_concepts(${target} "${file}" GENERATOR Muster::concepts
                            ROOT "${CMAKE_CURRENT_BINARY_DIR}" INPUTS ${inputs} USES ${targets})
  target_link_libraries(${target} PUBLIC Muster::headers)
endfunction()

# Builds a role, one of whose sources has MUSTER_ROLE, as the program NAME and as the module NAME.so beside it, which
# --in-process and the engine load. USES names the libraries that it links.
function(muster_agent name)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${ARG_USES} Muster::agent)
  add_library(${name}-module MODULE ${ARG_UNPARSED_ARGUMENTS})
  set_target_properties(${name}-module PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  target_link_libraries(${name}-module PRIVATE ${ARG_USES} Muster::headers)
  # As in the program, its own functions come before any of the same name in the C library.
  target_link_options(${name}-module PRIVATE LINKER:-Bsymbolic)
  add_dependencies(${name} ${name}-module)
endfunction()

# Makes the library muster-WORLD with the concepts of a shipped world.
function(muster_world_concepts world)
  get_property(prefix GLOBAL PROPERTY MUSTER_PREFIX)
  if(NOT TARGET muster-${world})
    muster_concepts(muster-${world} "${prefix}/share/muster/ontology/${world}.yaml")
  endif()
endfunction()
