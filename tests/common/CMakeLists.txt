foreach(name IN ITEMS alloc arena buffer file maths median names problem progress random suggestion text value vetting yaml)
  muster_unit_test(${name} common)
endforeach()
muster_unit_test(difference literal)
