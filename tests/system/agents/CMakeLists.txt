# One agent as it is built before and after a change to its memory.
foreach(edition IN ITEMS first second)
  muster_concepts(clerk_${edition}_memory ${edition}/clerk-memory.yaml)
  add_executable(clerk_${edition} clerk.c)
  target_link_libraries(clerk_${edition} PRIVATE agent_runtime clerk_${edition}_memory)
endforeach()

add_executable(hatchling hatchling.c)
target_link_libraries(hatchling PRIVATE agent_runtime)
