add_subdirectory(batch)
add_subdirectory(study)
