platform_concepts(trace_concepts trace.yaml USES scenario_concepts fault_concepts listing_concepts)

muster_library(trace births.c block.c changes.c inspect.c listing.c old_records.c parting.c reader.c recorded_call.c reservation.c)
target_link_libraries(trace PUBLIC common_stored ontology trace_concepts PRIVATE PkgConfig::ZSTD PkgConfig::XXHASH)

muster_library(trace_recorder comparison.c recorder.c replayer.c replayer_checks.c turn_reader.c unread.c writer.c)
target_link_libraries(trace_recorder PUBLIC trace broker PRIVATE PkgConfig::ZSTD)

muster_library(trace_diff diff.c metric_gaps.c setting_gaps.c tick_gaps.c)
target_link_libraries(trace_diff PUBLIC trace PRIVATE broker)
