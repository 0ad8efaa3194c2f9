# Builds a world that is laid out as the shipped ones are; docs/writing-worlds.md shows the layout. As a project of its
# own, it puts world.so and its roles' programs in its build folder. Within Muster's build they are shipped.

# Comes first. It makes the library muster-NAME from ontology.yaml, whose header is "concepts/NAME.h". DATA names the
# folders whose files ship with the world.
macro(muster_world name)
  set(MUSTER_WORLD ${name})
  set(MUSTER_WORLD_OUTPUT "${CMAKE_CURRENT_BINARY_DIR}")
  if(MUSTER_SHIPS_WORLDS)
    if(NOT CMAKE_CURRENT_SOURCE_DIR MATCHES "/${name}$")
      message(FATAL_ERROR "${CMAKE_CURRENT_SOURCE_DIR} holds the world \"${name}\"; a shipped world and its folder need one name")
    endif()
    set(MUSTER_WORLD_OUTPUT "${Muster_PREFIX}/libexec/muster/${name}")
    _muster_ship_files(${ARGN})
  elseif(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo)
  endif()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_C_VISIBILITY_PRESET hidden)
  # The broker calls a world's typed functions through `void *`, which this check of Clang's would report.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/ontology.yaml" "${CMAKE_CURRENT_BINARY_DIR}/${name}.yaml" SYMBOLIC)
  muster_concepts(muster-${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.yaml")
  target_include_directories(muster-${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
endmacro()

function(_muster_ship_files)
  cmake_parse_arguments(ARG "" "" "DATA" ${ARGN})
  set(PROJECT_BINARY_DIR "${Muster_PREFIX}")
  muster_install_file("${CMAKE_CURRENT_SOURCE_DIR}/ontology.yaml" share/muster/ontology/${MUSTER_WORLD}.yaml)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/world.yaml")
    muster_install_file("${CMAKE_CURRENT_SOURCE_DIR}/world.yaml" share/muster/worlds/${MUSTER_WORLD}.yaml)
  endif()
  file(GLOB modules CONFIGURE_DEPENDS gym/*.py)
  foreach(module IN LISTS modules)
    get_filename_component(name "${module}" NAME)
    muster_python_file("${module}" gym/${name})
  endforeach()
  foreach(folder IN LISTS ARG_DATA)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${folder}/*)
    foreach(file IN LISTS files)
      muster_install_file("${CMAKE_CURRENT_SOURCE_DIR}/${file}" share/muster/${file})
    endforeach()
  endforeach()
endfunction()

# Ships a program or a plug-in of the world, under `name`.
function(_muster_world_output target name)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${MUSTER_WORLD_OUTPUT}"
                        LIBRARY_OUTPUT_DIRECTORY "${MUSTER_WORLD_OUTPUT}" INSTALL_RPATH "$ORIGIN/../../../lib")
  if(MUSTER_SHIPS_WORLDS)
    install(TARGETS ${target} DESTINATION libexec/muster/${MUSTER_WORLD})
  endif()
endfunction()

# Makes the library WORLD-PART, where PART is the folder's last name, from its ontology files and all its C files but
# main.c. The other arguments are the parts that it uses.
function(muster_world_part folder)
  get_filename_component(target ${folder} NAME)
  set(target ${MUSTER_WORLD}-${target})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  if(sources)
    add_library(${target} STATIC ${sources})
    set(scope PUBLIC)
  else() # a role that is all in its main.c
    add_library(${target} INTERFACE)
    set(scope INTERFACE)
  endif()
  list(TRANSFORM ARGN PREPEND ${MUSTER_WORLD}-)
  target_link_libraries(${target} ${scope} muster-${MUSTER_WORLD} ${ARGN})
  file(GLOB ontologies CONFIGURE_DEPENDS ${folder}/*.yaml)
  foreach(file IN LISTS ontologies)
    get_filename_component(stem "${file}" NAME_WE)
    muster_concepts(${target}-${stem} "${file}" USES ${MUSTER_WORLD} agenda spaces)
    target_link_libraries(${target} ${scope} ${target}-${stem})
  endforeach()
endfunction()

# The plug-in, from environment/. The arguments are the parts that it uses.
function(muster_world_environment)
  muster_world_part(environment ${ARGN})
  add_library(${MUSTER_WORLD}-plugin MODULE $<TARGET_OBJECTS:${MUSTER_WORLD}-environment>)
  target_link_libraries(${MUSTER_WORLD}-plugin PRIVATE ${MUSTER_WORLD}-environment)
  _muster_world_output(${MUSTER_WORLD}-plugin world)
endfunction()

function(_muster_world_program folder name)
  get_filename_component(part ${folder} NAME)
  muster_world_part(${folder} ${ARGN})
  add_executable(${MUSTER_WORLD}-${part}-program ${folder}/main.c)
  target_link_libraries(${MUSTER_WORLD}-${part}-program PRIVATE ${MUSTER_WORLD}-${part} Muster::agent)
  _muster_world_output(${MUSTER_WORLD}-${part}-program ${name})
endfunction()

# A role, from agents/ROLE/, whose main.c has MUSTER_ROLE: the program ROLE, and ROLE.so for the engine. The other
# arguments are the parts that it uses.
function(muster_world_role role)
  _muster_world_program(agents/${role} ${role} ${ARGN})
  add_library(${MUSTER_WORLD}-${role}-module MODULE agents/${role}/main.c)
  target_link_libraries(${MUSTER_WORLD}-${role}-module PRIVATE ${MUSTER_WORLD}-${role})
  _muster_world_output(${MUSTER_WORLD}-${role}-module ${role})
endfunction()

# The program of a command that world.yaml declares, from COMMAND/. The other arguments are the parts that it uses.
function(muster_world_command command)
  _muster_world_program(${command} ${command}.command ${ARGN})
endfunction()
