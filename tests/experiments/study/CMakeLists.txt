muster_unit_test(student study)
muster_unit_test(outcome study literal)
