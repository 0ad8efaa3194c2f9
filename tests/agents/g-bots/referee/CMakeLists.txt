muster_unit_test(referee g_bots_yard)
