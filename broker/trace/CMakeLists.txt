platform_concepts(trace_concepts trace.yaml USES scenario_concepts fault_concepts)

muster_library(trace block.c changes.c reader.c inspect.c)
target_link_libraries(trace PUBLIC common_stored ontology trace_concepts PRIVATE PkgConfig::ZSTD PkgConfig::XXHASH)

muster_library(trace_recorder comparison.c turn_reader.c recorder.c replayer.c)
target_link_libraries(trace_recorder PUBLIC trace broker PRIVATE PkgConfig::ZSTD)
