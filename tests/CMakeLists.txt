pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

add_library(unit STATIC support/unit.c)
target_include_directories(unit PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(unit PUBLIC PkgConfig::CHECK)
target_compile_definitions(unit PUBLIC SOURCE_ROOT="${PROJECT_SOURCE_DIR}" BUILD_ROOT="${PROJECT_BINARY_DIR}")
target_compile_definitions(unit PUBLIC $<$<BOOL:${MUSTER_SANITIZE}>:MUSTER_SANITIZE>)
# Check's own macros use a GNU extension and convert between integer types.
target_compile_options(unit PUBLIC -Wno-pedantic -Wno-conversion)
# lld links these many programs in half the time.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=lld HAS_LLD)
target_link_options(unit INTERFACE $<$<BOOL:${HAS_LLD}>:-fuse-ld=lld>)

add_library(rehearsal STATIC support/rehearsal.c)
target_link_libraries(rehearsal PUBLIC unit headers)

add_library(literal STATIC support/literal.c)
target_link_libraries(literal PUBLIC unit common)

add_library(garble STATIC support/garble.c)
target_link_libraries(garble PUBLIC unit ontology)

add_library(work STATIC support/work.c)
target_link_libraries(work PUBLIC unit common)
target_link_options(work INTERFACE LINKER:--undefined=work_take,--wrap=strcmp,--wrap=muster_suggestion_offer,--wrap=arena_array,--wrap=arena_extend)

platform_concepts(parlour_concepts support/parlour.yaml)
add_library(parlour STATIC support/parlour.c)
target_link_libraries(parlour PUBLIC literal rehearsal engine parlour_concepts)

# Builds <name>_test.c of the current folder against the given libraries, and registers it.
function(muster_unit_test name)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  string(MAKE_C_IDENTIFIER ${path}_test target)
  add_executable(${target} ${name}_test.c)
  target_link_libraries(${target} PRIVATE unit ${ARGN})
  add_test(NAME ${path} COMMAND ${target})
endfunction()

# Builds and registers every NAME_test.c in a world's tests/, with its fixture.c and the given parts of the world.
# They see the public headers, support/ and their own world, and nothing private.
function(muster_world_tests)
  list(TRANSFORM ARGN PREPEND ${MUSTER_WORLD}-)
  add_library(${MUSTER_WORLD}-fixture STATIC fixture.c)
  target_link_libraries(${MUSTER_WORLD}-fixture PUBLIC ${ARGN} rehearsal libmuster INTERFACE $<LINK_ONLY:literal>)
  target_compile_definitions(${MUSTER_WORLD}-fixture PUBLIC WORLD_ROOT="${PROJECT_SOURCE_DIR}")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
  foreach(file IN LISTS files)
    string(REGEX REPLACE "_test.c$" "" path ${MUSTER_WORLD}/${file})
    string(MAKE_C_IDENTIFIER ${path}_test target)
    add_executable(${target} ${file})
    target_link_libraries(${target} PRIVATE ${MUSTER_WORLD}-fixture)
    add_test(NAME ${path} COMMAND ${target})
  endforeach()
endfunction()

file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CMakeLists.txt)
list(FILTER lists INCLUDE REGEX /)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
