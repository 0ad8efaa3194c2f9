platform_concepts(league_concepts league.yaml)

muster_library(tournament_usage usage.c)
target_link_libraries(tournament_usage PUBLIC cli)

muster_library(tournament folder_digest.c league.c lineup.c play.c rating.c report.c results.c scoring.c standings.c
               summary.c verdict.c)
target_link_libraries(tournament PUBLIC batch league_concepts PRIVATE PkgConfig::LAPACKE PkgConfig::XXHASH)

muster_program(tournament_program tournament main.c)
target_link_libraries(tournament_program PRIVATE tournament tournament_usage slurm_jobs)
