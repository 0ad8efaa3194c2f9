muster_unit_test(fsm g_bots_yard)
muster_unit_test(player g_bots_yard)
muster_unit_test(throwing g_bots_yard)
