# One agent as it is built before and after a change to its memory.
foreach(edition IN ITEMS first second)
  muster_concepts(clerk_${edition}_memory ${edition}/clerk-memory.yaml)
  add_executable(clerk_${edition} clerk.c)
  target_link_libraries(clerk_${edition} PRIVATE agent_runtime clerk_${edition}_memory)
endforeach()

# Linked as our agents are, and as users' are.
add_executable(hatchling hatchling.c)
target_link_libraries(hatchling PRIVATE agent_runtime)
add_executable(hatchling_shared hatchling.c)
target_include_directories(hatchling_shared PRIVATE $<TARGET_PROPERTY:agent_runtime,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(hatchling_shared PRIVATE libmuster)

muster_concepts(creature_habits creature-habits.yaml)
add_executable(creature creature.c)
target_link_libraries(creature PRIVATE agent_runtime creature_habits)
