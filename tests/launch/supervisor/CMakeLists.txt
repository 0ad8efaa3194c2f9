muster_unit_test(memory supervisor literal)
muster_unit_test(logs supervisor)
