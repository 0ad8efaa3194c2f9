muster_concepts(study_concepts formats.yaml)

muster_library(study_usage usage.c)
target_link_libraries(study_usage PUBLIC cli)

muster_library(study charts.c contour.c design.c factor.c findings.c html.c means.c meter.c metric.c model.c outcome.c
               plot.c pool.c regression.c report.c rerun.c slurm.c store.c student.c study.c summary.c
               surface.c table.c terms.c trial.c)
target_link_libraries(study PUBLIC supervisor study_concepts PRIVATE broker PkgConfig::LAPACKE PkgConfig::XXHASH)

muster_program(study_program study main.c)
target_link_libraries(study_program PRIVATE study study_usage)
