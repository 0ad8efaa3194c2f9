muster_unit_test(rating tournament)
muster_unit_test(verdict tournament literal)
