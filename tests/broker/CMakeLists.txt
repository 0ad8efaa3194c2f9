foreach(name IN ITEMS diary directory events post radio rounds services snapshot)
  muster_unit_test(${name} parlour)
endforeach()
muster_unit_test(turns garble parlour)
