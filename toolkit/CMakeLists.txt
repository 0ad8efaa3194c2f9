add_subdirectory(expressions)
add_subdirectory(map)
add_subdirectory(spaces)
