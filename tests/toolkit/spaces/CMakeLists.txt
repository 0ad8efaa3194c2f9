foreach(name IN ITEMS grid network occupancy plane)
  muster_unit_test(${name} toolkit_spaces)
endforeach()
