set(MUSTER_THREE_JS /usr/share/javascript/three/three.min.js CACHE FILEPATH "three.js r111, which the viewer serves")

muster_library(viewer changes.c columns.c past.c playback.c proxy.c recent.c site.c)
target_link_libraries(viewer PUBLIC sniffer PRIVATE broker PkgConfig::MICROHTTPD PkgConfig::SODIUM PkgConfig::XXHASH)
target_compile_definitions(viewer PRIVATE THREE_JS_PATH="${MUSTER_THREE_JS}")

muster_share(page viewer)
