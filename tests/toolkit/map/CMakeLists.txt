add_library(map_fixture STATIC fixture.c)
target_link_libraries(map_fixture PUBLIC unit toolkit_map)

foreach(name IN ITEMS astar graph grid map obj queries scanner surface)
  muster_unit_test(${name} map_fixture)
endforeach()
