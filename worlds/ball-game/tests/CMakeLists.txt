muster_world_tests(environment player referee)
