muster_unit_test(memory supervisor literal)
