muster_world_tests(environment player referee)
muster_fuzzer(fuzz/rules.c ball-game-environment)
