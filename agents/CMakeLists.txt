add_subdirectory(runtime)
add_subdirectory(goal-game)
