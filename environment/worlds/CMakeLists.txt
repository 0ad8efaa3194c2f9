# One line a world. Its folder defines the library world_<name>, which exports `const world_t <name>_world`.
set(worlds
    goal-game
    billiards
    ball-game
    g-bots
    flock
    empty
)

foreach(world IN LISTS worlds)
  string(MAKE_C_IDENTIFIER ${world} symbol)
  add_subdirectory(${world})
  string(APPEND declarations "extern const world_t ${symbol}_world;\n")
  string(APPEND addresses "&${symbol}_world, ")
  list(APPEND libraries world_${symbol})
endforeach()
configure_file(registry.c.in registry.c @ONLY)
add_library(world_registry STATIC ${CMAKE_CURRENT_BINARY_DIR}/registry.c)
target_link_libraries(world_registry PUBLIC world_contract PRIVATE ${libraries})
