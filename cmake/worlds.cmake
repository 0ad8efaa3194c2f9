# Builds each folder of worlds/ and examples/ as the separate project that it is. Its find_package(Muster) finds this
# build.
add_library(Muster::headers ALIAS headers)
add_library(Muster::agent ALIAS libmuster)
add_executable(Muster::muster ALIAS muster)
add_executable(Muster::concepts ALIAS muster-concepts)
set(Muster_DIR ${PROJECT_BINARY_DIR}/lib/cmake/Muster)
set(MUSTER_SHIPS_WORLDS ON)

# A world whose folder has been deleted must leave the build tree too.
file(GLOB plugins ${PROJECT_BINARY_DIR}/libexec/muster/*/world.so)
foreach(plugin IN LISTS plugins)
  get_filename_component(folder ${plugin} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  if(NOT name STREQUAL empty AND NOT EXISTS ${PROJECT_SOURCE_DIR}/worlds/${name}/CMakeLists.txt
     AND NOT EXISTS ${PROJECT_SOURCE_DIR}/examples/${name}/CMakeLists.txt)
    file(REMOVE_RECURSE ${folder})
  endif()
endforeach()
execute_process(COMMAND find ${PROJECT_BINARY_DIR}/share -xtype l -delete)

file(GLOB worlds CONFIGURE_DEPENDS worlds/*/CMakeLists.txt examples/*/CMakeLists.txt)
foreach(list IN LISTS worlds ITEMS environment/empty/CMakeLists.txt)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
