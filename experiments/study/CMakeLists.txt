platform_concepts(study_concepts formats.yaml)

muster_library(study_usage usage.c)
target_link_libraries(study_usage PUBLIC cli)

muster_library(study absences.c attempt.c charts.c closed.c contents.c contour.c design.c factor.c findings.c html.c inert.c loaded.c
               means.c meter.c metric.c misspelling.c model.c outcome.c places.c plot.c pool.c record.c regression.c
               report.c rerun.c slurm.c sources.c store.c student.c study.c summary.c surface.c table.c terms.c trial.c)
target_link_libraries(study PUBLIC supervisor study_concepts study_usage PRIVATE broker engine PkgConfig::LAPACKE PkgConfig::XXHASH)

# It goes into programs that are not ours, where no sanitizer's runtime is.
add_library(study_audit MODULE audit.c)
set_target_properties(study_audit PROPERTIES PREFIX "" OUTPUT_NAME study-audit C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/muster)
target_compile_options(study_audit PRIVATE -fno-sanitize=all)
target_link_options(study_audit PRIVATE -fno-sanitize=all)
install(TARGETS study_audit LIBRARY DESTINATION libexec/muster)
muster_share(python study-python)

muster_program(study_program study main.c)
target_link_libraries(study_program PRIVATE study study_usage)
add_dependencies(study_program study_audit)
