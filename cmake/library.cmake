# The public library, and the files by which a project finds it. The build tree gets the same layout as an install, so
# a project can be built against either.
set(public_concepts agenda core scenario scene spaces wire)
set(public_parts agent_runtime agent_testing broker common engine ontology_types outcome table toolkit_expressions toolkit_map toolkit_spaces
                 world_contract)

foreach(name IN LISTS public_concepts)
  set_target_properties(${name}_concepts PROPERTIES C_VISIBILITY_PRESET default)
  list(APPEND public_parts ${name}_concepts)
  set(header ${PROJECT_BINARY_DIR}/generated/${name}_concepts/concepts/${name}.h)
  set(link include/muster/generated/concepts/${name}.h)
  muster_install_file(${header} ${link})
  # Without a rule for the link, Ninja would notice only in the next build that what includes it is out of date.
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/${link} DEPENDS ${header}
                     COMMAND ${CMAKE_COMMAND} -E create_symlink ${header} ${PROJECT_BINARY_DIR}/${link} VERBATIM)
  add_custom_target(${name}_header DEPENDS ${PROJECT_BINARY_DIR}/${link})
  add_dependencies(${name}_header ${name}_concepts)
  add_dependencies(headers ${name}_header)
endforeach()

add_library(platform INTERFACE)
target_link_libraries(platform INTERFACE ${public_parts})
set(public_objects ${public_parts})
list(TRANSFORM public_objects REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>")

# Makes `target` export all that include/muster declares. A plug-in links nothing of ours, and finds those functions in
# the program that loads it.
function(muster_export target)
  target_sources(${target} PRIVATE ${public_objects})
  target_link_libraries(${target} PRIVATE platform)
  set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
endfunction()
muster_export(environment)
muster_export(environment_module)

add_library(libmuster SHARED)
muster_export(libmuster)
target_link_libraries(libmuster INTERFACE headers)
target_link_options(libmuster PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(libmuster PROPERTIES OUTPUT_NAME muster VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT SKBUILD) # see wheel.cmake
  install(TARGETS libmuster LIBRARY DESTINATION lib)
endif()

file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/*.h)
foreach(header IN LISTS public_headers)
  muster_install_file(${PROJECT_SOURCE_DIR}/${header} ${header})
endforeach()
muster_install_file(${PROJECT_SOURCE_DIR}/ontology/core.yaml share/muster/ontology/core.yaml)
muster_install_file(${PROJECT_SOURCE_DIR}/agents/agenda.yaml share/muster/ontology/agenda.yaml)
muster_install_file(${PROJECT_SOURCE_DIR}/toolkit/spaces/spaces.yaml share/muster/ontology/spaces.yaml)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(lib/cmake/Muster/MusterConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/muster.pc.in lib/pkgconfig/muster.pc @ONLY)
foreach(name IN ITEMS MusterConfig concepts world)
  configure_file(cmake/${name}.cmake lib/cmake/Muster/${name}.cmake COPYONLY)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig DESTINATION lib)
