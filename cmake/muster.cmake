include(${CMAKE_CURRENT_LIST_DIR}/concepts.cmake)

# The public headers, which everything may use. They are all that a world or a user's project sees.
add_library(headers INTERFACE)
target_include_directories(headers INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include/muster/generated)
target_link_libraries(headers INTERFACE m)

# The source root is on no include path. A library publishes its own folder alone, through a link in the build
# tree, so `#include "broker/core/post.h"` compiles only in a target that links the broker.
function(muster_library target)
  add_library(${target} STATIC ${ARGN})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(root ${PROJECT_BINARY_DIR}/private/${target})
  get_filename_component(parent ${root}/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${root} ${PROJECT_SOURCE_DIR}/include)
  # These counters guide the short fuzzing pass. A role must have none: they are global variables, so it would not be loaded.
  if(MUSTER_SANITIZE AND CMAKE_C_COMPILER_ID MATCHES Clang)
    target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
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

# Puts a file at <place>, both in the build tree, as a link, and in an install.
function(muster_install_file file place)
  get_filename_component(folder ${place} DIRECTORY)
  get_filename_component(name ${place} NAME)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${file} ${PROJECT_BINARY_DIR}/${place} SYMBOLIC)
  install(FILES ${file} DESTINATION ${folder} RENAME ${name})
endfunction()

# Where an install has the Python package. In a wheel it is the prefix itself; see wheel.cmake.
if(SKBUILD)
  set(MUSTER_PACKAGE_PLACE .)
else()
  set(MUSTER_PACKAGE_PLACE share/muster/python/muster)
endif()

# Makes a file part of the Python package, in which its path is `name`.
function(muster_python_file file name)
  if(MUSTER_PYTHON_PACKAGE)
    muster_install_file(${file} ${MUSTER_PACKAGE_PLACE}/${name})
  endif()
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
function(platform_concepts target file)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  _muster_generate_concepts(${target} ${file} GENERATOR muster-concepts ROOT ${PROJECT_BINARY_DIR} USES ${ARG_USES})
  target_link_libraries(${target} PUBLIC ontology_types)
endfunction()
