muster_unit_test(series cli literal)
