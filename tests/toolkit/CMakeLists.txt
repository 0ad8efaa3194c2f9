muster_unit_test(median headers)
