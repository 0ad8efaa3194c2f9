# One agent as it is built before and after a change to its memory.
foreach(edition IN ITEMS first second)
  platform_concepts(clerk_${edition}_memory ${edition}/clerk-memory.yaml)
  add_executable(clerk_${edition} clerk.c)
  target_link_libraries(clerk_${edition} PRIVATE libmuster clerk_${edition}_memory)
endforeach()

add_executable(forked_agent forked_agent.c)
target_link_libraries(forked_agent PRIVATE libmuster)

platform_concepts(creature_habits creature-habits.yaml)
add_executable(creature creature.c)
target_link_libraries(creature PRIVATE libmuster creature_habits)

add_executable(engine_driver engine_driver.c)
target_link_libraries(engine_driver PRIVATE libmuster pthread)

add_library(frail_disk MODULE frail_disk.c)
add_library(cached_lookups MODULE cached_lookups.c)

add_executable(contractor contractor.c)
target_link_libraries(contractor PRIVATE libmuster market_concepts trader_memory)
