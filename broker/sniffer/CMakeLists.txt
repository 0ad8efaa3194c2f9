muster_library(sniffer causes.c condition.c diagram.c filter.c tally.c transcript.c)
target_link_libraries(sniffer PUBLIC ontology trace)
