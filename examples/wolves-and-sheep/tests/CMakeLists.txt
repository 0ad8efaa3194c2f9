add_executable(wolves-and-sheep-rules-test rules_test.c)
target_link_libraries(wolves-and-sheep-rules-test PRIVATE wolves-and-sheep-environment unit libmuster)
add_test(NAME wolves-and-sheep/rules COMMAND wolves-and-sheep-rules-test)
