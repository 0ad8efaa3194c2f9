# What find_package(Muster) gives:
#
#   Muster::agent     the agent library
#   Muster::headers   the headers and compiler flags alone, which is all that a world's plug-in links
#   Muster::muster    the command
#   muster_concepts(TARGET FILE.yaml [USES NAME...])
#
# Every path is found from this file, so the install can be moved.
get_filename_component(Muster_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(Muster_PREFIX "${Muster_PREFIX}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY MUSTER_PREFIX "${Muster_PREFIX}")

if(NOT TARGET Muster::agent)
  # Fused multiply-add would make a run's digest depend on the processor.
  add_library(Muster::headers INTERFACE IMPORTED)
  set_target_properties(Muster::headers PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${Muster_PREFIX}/include;${Muster_PREFIX}/include/muster/parts"
    INTERFACE_COMPILE_DEFINITIONS _GNU_SOURCE
    INTERFACE_COMPILE_OPTIONS -ffp-contract=off
    INTERFACE_LINK_LIBRARIES m)

  add_library(Muster::agent SHARED IMPORTED)
  set_target_properties(Muster::agent PROPERTIES
    IMPORTED_LOCATION "${Muster_PREFIX}/lib/libmuster.so"
    INTERFACE_LINK_LIBRARIES Muster::headers)

  add_executable(Muster::muster IMPORTED)
  set_target_properties(Muster::muster PROPERTIES IMPORTED_LOCATION "${Muster_PREFIX}/bin/muster")
endif()

# Turns an ontology file into the library `target`, whose header is "concepts/<file's stem>.h". The core concepts are
# always there. USES names what else the file refers to: an earlier target, a shipped world, or "agenda".
function(muster_concepts target file)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  get_property(prefix GLOBAL PROPERTY MUSTER_PREFIX)
  set(shipped "${prefix}/share/muster/ontology")
  set(inputs "${shipped}/core.yaml")
  set(libraries Muster::headers)
  foreach(used IN LISTS ARG_USES)
    if(used STREQUAL "agenda")
      list(APPEND inputs "${shipped}/agenda.yaml")
      continue()
    elseif(EXISTS "${shipped}/${used}.yaml")
      muster_world_concepts(${used})
      set(used muster-${used})
    elseif(NOT TARGET ${used})
      message(FATAL_ERROR "muster_concepts: \"${used}\" is no earlier target and no ontology in ${shipped}")
    endif()
    get_target_property(used_inputs ${used} ONTOLOGY_FILES)
    list(APPEND inputs ${used_inputs})
    list(APPEND libraries ${used})
  endforeach()
  get_filename_component(stem "${file}" NAME_WE)
  get_filename_component(file "${file}" ABSOLUTE)
  list(APPEND inputs "${file}")
  list(REMOVE_DUPLICATES inputs)
  set(root "${CMAKE_CURRENT_BINARY_DIR}/generated/${target}")
  file(MAKE_DIRECTORY "${root}/concepts")
  add_custom_command(
    OUTPUT "${root}/concepts/${stem}.h" "${root}/concepts/${stem}.c"
    COMMAND "${prefix}/libexec/muster/concepts" "${root}/concepts" ${inputs}
    DEPENDS "${prefix}/libexec/muster/concepts" ${inputs}
    VERBATIM)
  add_library(${target} STATIC "${root}/concepts/${stem}.c")
  set_target_properties(${target} PROPERTIES ONTOLOGY_FILES "${inputs}" POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PUBLIC "${root}")
  target_link_libraries(${target} PUBLIC ${libraries})
endfunction()

# Makes the library muster-WORLD with the concepts of a shipped world, such as muster-goal-game.
function(muster_world_concepts world)
  get_property(prefix GLOBAL PROPERTY MUSTER_PREFIX)
  if(NOT TARGET muster-${world})
    muster_concepts(muster-${world} "${prefix}/share/muster/ontology/${world}.yaml")
  endif()
endfunction()
