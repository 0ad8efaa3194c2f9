muster_unit_test(agent parlour)
