muster_unit_test(pool batch)
