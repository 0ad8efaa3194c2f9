muster_unit_test(runtime parlour)

platform_concepts(market_concepts market.yaml)
platform_concepts(trader_memory trader-memory.yaml USES agenda_concepts)
muster_unit_test(protocols parlour market_concepts trader_memory)
muster_unit_test(results agent_testing parlour market_concepts trader_memory)

muster_unit_test(agenda work parlour trader_memory market_concepts)

platform_concepts(caller_concepts caller.yaml USES agenda_concepts)
muster_unit_test(testing agent_testing caller_concepts)
muster_unit_test(tables agent_testing trader_memory)
platform_concepts(outside_concepts outside.yaml USES agenda_concepts)
muster_unit_test(outside agent_testing parlour outside_concepts)
muster_unit_test(configuration agent_testing)
muster_unit_test(ontology_wait agent_runtime)
target_link_options(agents_ontology_wait_test PRIVATE LINKER:--wrap=dealer_say)
