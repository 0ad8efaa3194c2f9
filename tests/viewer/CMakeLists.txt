muster_unit_test(recent viewer literal)
