add_executable(boids-rules-test rules_test.c)
target_link_libraries(boids-rules-test PRIVATE boids-environment unit libmuster)
add_test(NAME boids/rules COMMAND boids-rules-test)
