muster_library(batch file_digests.c html.c installed.c json_file.c loaded.c out_folder.c pool.c progress_bar.c
               request.c run_flags.c run_output.c runs.c settings.c variant.c)
target_link_libraries(batch PUBLIC cli supervisor PRIVATE broker engine PkgConfig::XXHASH)

# It goes into programs that are not ours, where no sanitizer's runtime is.
add_library(loaded_audit MODULE audit.c)
set_target_properties(loaded_audit PROPERTIES PREFIX "" OUTPUT_NAME loaded-audit C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/muster)
target_compile_options(loaded_audit PRIVATE -fno-sanitize=all)
target_link_options(loaded_audit PRIVATE -fno-sanitize=all)
install(TARGETS loaded_audit LIBRARY DESTINATION libexec/muster)
muster_share(python loaded-python)

add_dependencies(batch loaded_audit)
