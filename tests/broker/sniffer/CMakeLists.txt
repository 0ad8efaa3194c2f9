muster_unit_test(filter sniffer)
