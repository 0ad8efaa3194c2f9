muster_unit_test(arrivals parlour)
muster_unit_test(override parlour)
muster_unit_test(places parlour)
muster_unit_test(script parlour)
