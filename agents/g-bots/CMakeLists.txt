add_subdirectory(ballistics)
add_subdirectory(train)
