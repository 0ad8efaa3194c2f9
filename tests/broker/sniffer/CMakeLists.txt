muster_unit_test(filter sniffer)
muster_unit_test(condition sniffer literal)
muster_unit_test(diagram sniffer)
