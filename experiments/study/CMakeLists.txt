platform_concepts(study_concepts formats.yaml)

muster_library(study_usage usage.c)
target_link_libraries(study_usage PUBLIC batch)

muster_library(study attempt.c charts.c contour.c design.c factor.c findings.c loaded.c means.c metric.c missing_imports.c
               misspelling.c model.c no_effect.c old_results.c outcome.c plot.c point.c regression.c report.c rerun.c slurm.c
               source_paths.c sources.c store.c student.c study.c summary.c surface.c table.c terms.c)
target_link_libraries(study PUBLIC batch study_concepts study_usage PRIVATE broker engine PkgConfig::LAPACKE PkgConfig::XXHASH)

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
