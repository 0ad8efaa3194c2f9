foreach(name IN ITEMS add fill flags override scenario)
  muster_unit_test(${name} parlour)
endforeach()
muster_unit_test(library parlour pthread)
