add_subdirectory(walker)
