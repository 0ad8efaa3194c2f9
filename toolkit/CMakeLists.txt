add_subdirectory(expressions)
add_subdirectory(map)
