muster_world_tests(environment player referee train)
muster_fuzzer(fuzz/weights.c g-bots-ballistics PkgConfig::XXHASH)

find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)
target_link_libraries(g_bots_common_bodies_contact_test PRIVATE ${CHIPMUNK_LIBRARY})
