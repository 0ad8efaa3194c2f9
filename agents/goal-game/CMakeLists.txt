add_subdirectory(medic)
add_subdirectory(soldier)
add_subdirectory(spawn)
