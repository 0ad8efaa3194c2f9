platform_concepts(study_concepts formats.yaml)

muster_library(study_usage usage.c)
target_link_libraries(study_usage PUBLIC batch)

muster_library(study attempt.c charts.c coding.c contour.c design.c factor.c findings.c means.c metric.c
               missing_imports.c misspelling.c model.c no_effect.c old_results.c outcome.c plot.c point.c regression.c
               report.c rerun.c source_paths.c sources.c store.c student.c study.c summary.c surface.c
               table.c terms.c)
target_link_libraries(study PUBLIC batch slurm_jobs study_concepts study_usage PRIVATE broker engine PkgConfig::LAPACKE PkgConfig::XXHASH)

muster_program(study_program study main.c)
target_link_libraries(study_program PRIVATE study study_usage)
