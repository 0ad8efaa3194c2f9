foreach(name IN ITEMS events post radio rounds services snapshot)
  muster_unit_test(${name} parlour)
endforeach()
