muster_world_tests(environment medic soldier spawn)
