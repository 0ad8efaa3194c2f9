muster_unit_test(shot common_rolling)
