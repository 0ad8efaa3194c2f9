foreach(name IN ITEMS neural sighting simulate straight)
  muster_unit_test(${name} g_bots_training)
endforeach()
