# The public API is whatever these headers declare. They are installed, and nothing else is exported.
set(shared_headers
    common/arena.h common/buffer.h common/maths.h common/problem.h common/random.h common/value.h common/vec2.h
    common/vec3.h ontology/bind.h ontology/message.h ontology/performative.h ontology/type.h)
set(agent_headers agents/runtime/muster.h agents/runtime/protocols.h agents/runtime/testing.h)
set(world_headers broker/cast.h broker/stage.h environment/world.h)
set(agent_concepts core wire agenda)
set(world_concepts core scenario scene)

# Makes `target` export the functions that HEADERS declare and the types of CONCEPTS, and no other symbol but ALSO.
function(muster_export target)
  cmake_parse_arguments(ARG "" "" "HEADERS;CONCEPTS;ALSO" ${ARGN})
  set(symbols)
  set(patterns ${ARG_ALSO})
  foreach(header IN LISTS ARG_HEADERS)
    set(header ${PROJECT_SOURCE_DIR}/${header})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(READ ${header} text)
    string(REGEX REPLACE "\n(static|typedef) [^\n]*" "" text "${text}")
    string(REGEX MATCHALL "\n[a-z_A-Z][a-z_A-Z0-9 *]*[ *][a-z_0-9]+\\(" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *]([a-z_0-9]+)\\($" "\\1")
    list(APPEND symbols ${declarations})
  endforeach()
  foreach(name IN LISTS ARG_CONCEPTS)
    list(APPEND symbols ${name}_vocabulary)
    list(APPEND patterns ${name}_*_type)
  endforeach()
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.exports)
  file(CONFIGURE OUTPUT ${script} CONTENT "{ global: @symbols@;@patterns@; local: *; };\n" @ONLY)
  list(TRANSFORM symbols PREPEND LINKER:-u,)
  target_link_options(${target} PRIVATE ${symbols})
  if(NOT MUSTER_SANITIZE) # whose malloc() must stay visible
    target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  endif()
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()

add_library(api_headers INTERFACE)
target_include_directories(api_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

# Users' agents link this. Ours link the same code statically, which lets a thousand of them start sooner.
add_library(libmuster SHARED version.c)
target_link_libraries(libmuster PRIVATE agent_testing agent_runtime api_headers)
target_link_options(libmuster PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(libmuster PROPERTIES OUTPUT_NAME muster VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
muster_export(libmuster HEADERS ${shared_headers} ${agent_headers} api/muster/version.h CONCEPTS ${agent_concepts})
install(TARGETS libmuster LIBRARY DESTINATION lib)

# A world's plug-in links nothing of ours. It finds its functions in the environment that loads it.
set_target_properties(environment PROPERTIES ENABLE_EXPORTS ON)
muster_export(environment HEADERS ${shared_headers} ${world_headers} CONCEPTS ${world_concepts}
              ALSO accept4 recv) # for libzmq; see broker/server/intake.h

# The build tree gets the same headers and package files as an install, so a project can be built against either.
function(muster_stage file place)
  get_filename_component(folder ${place} DIRECTORY)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${file} ${PROJECT_BINARY_DIR}/${place} SYMBOLIC)
  get_filename_component(name ${place} NAME)
  install(FILES ${file} DESTINATION ${folder} RENAME ${name})
endfunction()

file(GLOB fronts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} muster/*.h)
foreach(header IN LISTS fronts)
  muster_stage(${CMAKE_CURRENT_SOURCE_DIR}/${header} include/${header})
endforeach()
foreach(header IN LISTS shared_headers agent_headers world_headers)
  muster_stage(${PROJECT_SOURCE_DIR}/${header} include/muster/parts/${header})
endforeach()
foreach(name IN LISTS agent_concepts world_concepts)
  muster_stage(${PROJECT_BINARY_DIR}/generated/${name}_concepts/concepts/${name}.h include/muster/parts/concepts/${name}.h)
endforeach()

file(GLOB_RECURSE ontologies CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ontology/worlds/*.yaml)
foreach(file IN LISTS ontologies ITEMS ${PROJECT_SOURCE_DIR}/ontology/core.yaml ${PROJECT_SOURCE_DIR}/agents/runtime/agenda.yaml)
  get_filename_component(name ${file} NAME)
  muster_stage(${file} share/muster/ontology/${name})
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(MusterConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(package/muster.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/muster.pc @ONLY)
configure_file(package/MusterConfig.cmake ${PROJECT_BINARY_DIR}/lib/cmake/Muster/MusterConfig.cmake COPYONLY)
muster_stage(${CMAKE_CURRENT_BINARY_DIR}/MusterConfigVersion.cmake lib/cmake/Muster/MusterConfigVersion.cmake)
muster_stage(${PROJECT_SOURCE_DIR}/cmake/concepts.cmake lib/cmake/Muster/concepts.cmake)
install(FILES package/MusterConfig.cmake DESTINATION lib/cmake/Muster)
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/muster.pc DESTINATION lib/pkgconfig)
