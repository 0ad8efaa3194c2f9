pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

add_library(unit STATIC support/unit.c)
target_include_directories(unit PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(unit PUBLIC PkgConfig::CHECK)
target_compile_definitions(unit PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
# Check's own macros use a GNU extension and convert between integer types.
target_compile_options(unit PUBLIC -Wno-pedantic -Wno-conversion)

add_library(rehearsal STATIC support/rehearsal.c)
target_link_libraries(rehearsal PUBLIC unit production agent_runtime)

add_library(literal STATIC support/literal.c)
target_link_libraries(literal PUBLIC unit common)

add_library(garble STATIC support/garble.c)
target_link_libraries(garble PUBLIC unit ontology)

muster_concepts(parlour_concepts support/parlour.yaml)
add_library(parlour STATIC support/parlour.c)
target_link_libraries(parlour PUBLIC literal rehearsal parlour_concepts)

# Builds <name>_test.c of the current folder against the given libraries, and registers it.
function(muster_unit_test name)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  string(MAKE_C_IDENTIFIER ${path}_test target)
  add_executable(${target} ${name}_test.c)
  target_link_libraries(${target} PRIVATE unit ${ARGN})
  add_test(NAME ${path} COMMAND ${target})
endfunction()

file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CMakeLists.txt)
list(FILTER lists INCLUDE REGEX /)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
