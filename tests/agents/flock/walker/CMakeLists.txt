muster_unit_test(crisp role_walker)
muster_unit_test(fuzzy literal ontology role_walker)
muster_unit_test(walker flock_plaza role_walker)
