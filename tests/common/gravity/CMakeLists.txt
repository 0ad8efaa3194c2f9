foreach(name IN ITEMS field networks scale)
  muster_unit_test(${name} common_gravity)
endforeach()
muster_unit_test(flight common_bodies)
