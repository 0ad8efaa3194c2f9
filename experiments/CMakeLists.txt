add_subdirectory(batch)
add_subdirectory(slurm)
add_subdirectory(study)
add_subdirectory(tournament)
