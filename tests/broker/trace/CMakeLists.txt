muster_unit_test(reader parlour trace_recorder sniffer PkgConfig::ZSTD)
