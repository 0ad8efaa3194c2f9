add_subdirectory(soldier)
add_subdirectory(spawn)
