function(bench_peer name library)
  add_executable(peer_${name} peers/peer.c peers/${name}.c)
  target_link_libraries(peer_${name} PRIVATE common ${library})
  add_dependencies(bench peer_${name})
endfunction()

platform_concepts(treadmill_concepts treadmill/treadmill.yaml)
platform_concepts(parcel_concepts treadmill/parcel.yaml)

# As a user's plug-in does, it takes only headers from Muster.
add_library(treadmill MODULE treadmill/world.c)
target_link_libraries(treadmill PRIVATE headers treadmill_concepts)
set_target_properties(treadmill PROPERTIES PREFIX "")

add_executable(runner treadmill/runner.c)
target_link_libraries(runner PRIVATE libmuster treadmill_concepts parcel_concepts)

add_library(runner_module MODULE treadmill/runner.c)
target_link_libraries(runner_module PRIVATE headers treadmill_concepts parcel_concepts)
set_target_properties(runner_module PROPERTIES PREFIX "" OUTPUT_NAME runner)

add_custom_target(bench DEPENDS treadmill runner runner_module)
add_dependencies(treadmill environment)
bench_peer(zeromq PkgConfig::ZMQ)
bench_peer(socketpair "")
pkg_check_modules(NATS IMPORTED_TARGET libnats)
if(NATS_FOUND)
  bench_peer(nats PkgConfig::NATS)
endif()
