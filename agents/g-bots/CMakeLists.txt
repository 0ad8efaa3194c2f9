add_subdirectory(player)
add_subdirectory(referee)
add_subdirectory(ballistics)
add_subdirectory(train)
