muster_library(table census.c codes.c message_rows.c table.c trace_rows.c)
target_link_libraries(table PUBLIC ontology PRIVATE sniffer trace PkgConfig::XXHASH)
