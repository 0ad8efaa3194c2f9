muster_library(batch file_digests.c html.c json_file.c pool.c progress_bar.c run_flags.c run_output.c settings.c variant.c)
target_link_libraries(batch PUBLIC cli supervisor PRIVATE broker engine PkgConfig::XXHASH)
