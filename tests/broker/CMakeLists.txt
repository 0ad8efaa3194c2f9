foreach(name IN ITEMS directory events post radio rounds services snapshot)
  muster_unit_test(${name} parlour)
endforeach()
