muster_library(slurm_jobs client.c options.c program.c shares.c slurm.c waiting.c)
target_link_libraries(slurm_jobs PUBLIC batch)
