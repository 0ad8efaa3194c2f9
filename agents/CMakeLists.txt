add_subdirectory(runtime)
add_subdirectory(goal-game)
add_subdirectory(billiards)
